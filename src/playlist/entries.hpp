#pragma once

#include <string>
#include <vector>

#include "base/xml.hpp"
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
  std::vector<PathMap> maps;   ///< from real paths, without a final slash
};

/// Whether the path starts as "D:\" does.
bool has_drive(std::string_view path);

/// Whether it starts with a drive, or with a server's name after two backslashes.
bool is_on_windows(std::string_view path);

bool is_stream_url(std::string_view line);

std::string with_slashes(std::string path);

/// The file's path as a map has it, or from the style's base, or else its absolute path.
std::string styled_path(const std::filesystem::path& path, const Style& style);

/// The same as a URL, which is relative if the path is. A crate's entry that is a URL stays as it is.
std::string location_of(const Track& track, const Style& style, std::string_view host = {});

/// A note for each track that the style's maps miss, if it has any.
std::vector<std::string> notes_on_maps(const Playlist& playlist, const Style& style);

}  // namespace earmark::playlist
