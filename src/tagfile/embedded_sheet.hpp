#pragma once

#include <string>
#include <vector>

#include "tagfile/source.hpp"

namespace earmark::tagfile {

/// The cue sheets within an audio file.
struct EmbeddedSheet {
  struct Track {
    bool is_audio = true;
    double start = 0;  ///< in seconds
  };

  std::string text;          ///< of a CUESHEET tag in Vorbis comments, APE or ID3v2, in any encoding
  std::vector<Track> block;  ///< from FLAC's CUESHEET block
};

/// Empty if there is none, which it takes only a few small reads to learn. Throws only SystemError.
EmbeddedSheet embedded_sheet(const Source& file);

}  // namespace earmark::tagfile
