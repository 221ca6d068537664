#pragma once

#include "playlist/entries.hpp"

namespace earmark::playlist {

/// Whether a line of M3U can name this file. Readers end a line at a line break, and trim it.
bool fits_a_line(std::string_view path);

/// Extended M3U, with the bytes of the paths as they are on disk.
Text to_m3u(const Playlist& playlist, const PathStyle& style);

}  // namespace earmark::playlist
