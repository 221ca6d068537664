#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

namespace earmark::tagging {

struct AlbumTrack {
  std::filesystem::path folder;
  std::string artist, album_artist, album;
  bool compilation = false;
  std::string genre;  ///< empty if unsure
};

/// Gives each album's tracks the genre, or else the family of genres, that most of them have. Compilations,
/// albums that do not agree and tracks with no album keep what they have. `families` has the head of each
/// genre's family.
void agree_by_album(std::span<AlbumTrack> tracks, const std::map<std::string, std::string>& families);

}  // namespace earmark::tagging
