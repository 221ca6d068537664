#pragma once

#include "playlist/entries.hpp"

namespace earmark::playlist {

/// Whether a line of M3U can name this file. Readers end a line at a line break, and trim it.
bool fits_a_line(std::string_view path);

/// Why VLC cannot play this line, or nothing. It reads a line as a URL, and other players as a path.
std::string_view why_vlc_misses(const std::string& line);

/// Extended M3U, with the bytes of the paths as they are on disk.
Text to_m3u(const Playlist& playlist, const Style& style);

}  // namespace earmark::playlist
