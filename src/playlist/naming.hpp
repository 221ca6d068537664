#pragma once

#include <string>

#include "earmark/playlist.hpp"

namespace earmark::playlist {

/// Whether a playlist can name a track so that players find it.
struct Naming {
  bool possible = true;
  std::string note;  ///< for the user: why it is left out
};

/// For the format that the request asks for.
Naming naming_of(const Song& track, const PlaylistRequest& request);

}  // namespace earmark::playlist
