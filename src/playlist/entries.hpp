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

/// The file's path from the style's base, or else its absolute path. The base is a real path.
std::string styled_path(const std::filesystem::path& path, const PathStyle& style);

}  // namespace earmark::playlist
