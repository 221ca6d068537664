#pragma once

#include <string>
#include <vector>

#include "earmark/playlist.hpp"

/// What the formats of playlists share.
namespace earmark::playlist {

/// A playlist in one format.
struct Text {
  std::string bytes;
  std::vector<std::string> notes;  ///< "path: which player will miss it, and why"
};

/// A PathStyle, as it applies to one playlist.
struct Style {
  PathStyle::Kind kind;
  std::filesystem::path base;  ///< a real path
  bool is_from_music_folder;   ///< the base is not the playlist's folder, and only MPD reads a list so
};

/// The file's path from the style's base, or else its absolute path.
std::string styled_path(const std::filesystem::path& path, const Style& style);

}  // namespace earmark::playlist
