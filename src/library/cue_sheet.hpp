#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earmark::library {

/// What a cue sheet says, whether or not it makes sense.
struct CueSheet {
  struct Track {
    bool is_audio = true;
    std::size_t file = 0;         ///< of `files`: the one that holds its INDEX 01
    std::optional<double> start;  ///< in seconds; nothing if it has no time, or an impossible one
    std::string performer;
    std::string title;
  };

  std::string performer;
  std::string title;
  std::string genre;
  std::vector<std::string> files;  ///< as they are spelt there, each once
  std::vector<Track> tracks;
};

/// Takes any text, and passes over the lines that it does not know.
///
/// libcue would not serve: it keeps its state in globals, prints to stderr, stops at 99 tracks, and fails on
/// quotation marks within a title.
CueSheet parse_cue_sheet(std::string_view text);

}  // namespace earmark::library
