#pragma once

#include "tagfile/layout.hpp"

namespace earmark::tagfile {

/// The Vorbis comments of a FLAC or Ogg file, taken apart.
struct Comments {
  explicit Comments(std::string_view bytes);
  std::string render(const Tag& changed) const;

  std::string vendor;  ///< with its length
  Tag tag;
  std::string rest;  ///< a framing bit, padding, or data of Opus's own
};

}  // namespace earmark::tagfile
