#pragma once

#include "playlist/entries.hpp"

namespace earmark::playlist {

/// Rekordbox's XML, version 1.0.0: a collection of the files, and one playlist. It has no beat grids.
Text to_rekordbox(const Playlist& playlist, const Style& style);

}  // namespace earmark::playlist
