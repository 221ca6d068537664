#pragma once

#include <string>

#include "earmark/public.hpp"

namespace EARMARK_PUBLIC earmark {

/// A track of the library, with the tags that it had when it was analysed.
struct Song {
  std::string path;  ///< absolute, without links
  std::string artist, title, album, genre_tag;
  double seconds = 0;
};

/// "Artist - Title", or as much as the tags give, with the file's name in place of a title.
std::string display_name(const Song& song);

}  // namespace earmark
