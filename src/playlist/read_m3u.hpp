#pragma once

#include <optional>

#include "earmark/playlist.hpp"

namespace earmark::playlist {

/// What a line of a playlist names.
struct Listed {
  std::string name;     ///< an absolute path; or the line as it stands, for a stream or another system's path
  std::string problem;  ///< why it is no file here
  std::optional<double> start;  ///< in seconds, if it is a part of the file
  int place = 0;                ///< from 1, if `name` is a cue sheet and just one of its tracks is meant
};

/// Reads `request.from` as M3U, in any encoding, with paths or URLs from any system. A relative path starts
/// at the playlist's folder or the request's root. Throws if it is another kind of file.
std::vector<Listed> read_m3u(const PlaylistRequest& request);

/// The same, given the file's bytes. Errors give the cause without its name.
std::vector<Listed> parse_m3u(std::string_view bytes, const PlaylistRequest& request);

}  // namespace earmark::playlist
