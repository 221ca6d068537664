#pragma once

#include "earmark/playlist.hpp"

namespace earmark::m3u {

/// Whether a line of M3U can name this file. Readers end a line at a line break, and trim it.
bool can_list(std::string_view path);

/// Why some players cannot load this file from any playlist, or nothing.
std::string_view doubt_about(std::string_view path);

/// Extended M3U, with the bytes of the paths as they are on disk. The style's base is a real path.
std::string text_of(const Playlist& playlist, const PathStyle& style);

/// The text with a comment that holds its hash, by which is_sealed knows it again until it is edited.
std::string sealed(std::string_view text);
bool is_sealed(std::string_view text);

}  // namespace earmark::m3u
