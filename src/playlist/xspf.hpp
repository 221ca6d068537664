#pragma once

#include "playlist/entries.hpp"

namespace earmark::playlist {

/// XSPF version 1. Its locations are URLs, so it can name any file.
Text to_xspf(const Playlist& playlist, const Style& style);

}  // namespace earmark::playlist
