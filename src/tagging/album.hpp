#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "earmark/model.hpp"

namespace earmark::tagging {

struct AlbumTrack {
  std::filesystem::path folder;
  std::string artist, album_artist, album;
  bool compilation = false;
  Prediction genre;
};

/// Pools the scores of each album's tracks, and gives all of them one answer: a genre, or none. Compilations,
/// tracks with no album, and tracks whose genre the person has said keep their own.
void agree_by_album(std::span<AlbumTrack> tracks, const model::Definition& model);

}  // namespace earmark::tagging
