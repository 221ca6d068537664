#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earmark/track.hpp"

/// How players name an entry of a cue sheet.
namespace earmark::playlist {

/// MPD takes a sheet for a folder: `Album.cue/track0003`. `place` is from 1.
std::filesystem::path mpd_path_of(const std::filesystem::path& sheet, int place);

/// The same for an entry. Nothing if MPD would not find the entry there.
std::optional<std::filesystem::path> mpd_path_of(const Track& entry);

/// The options by which VLC plays only the entry, or none for a whole file.
std::vector<std::string> vlc_options_of(const Track& track);

/// "#t=421.3,610", as in the W3C's Media Fragments, or nothing for a whole file. VLC passes over it. A player
/// that knows neither it nor VLC's options skips the entry, where it would have played the whole album.
std::string time_fragment_of(const Track& track);

}  // namespace earmark::playlist
