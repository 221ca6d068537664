#pragma once

#include <unordered_map>

#include "learn/stages.hpp"
#include "library/library.hpp"

namespace earmark::yours {

/// What is known of some tracks by ear.
struct Sounds {
  Matrix rows;  ///< a track's musicnn features, and then the genre model's scores
  std::vector<bool> is_music;
  std::vector<bool> is_heard;  ///< false if it is broken or has no features; its row is then 0
};

/// The model that gives the starting guess: the one named genre if it hears musicnn features, else the
/// built-in one.
Model genre_among(const std::vector<Model>& models);

/// From each track's musicnn features, which may be empty.
Sounds sounds_of(std::span<const std::span<const float>> features, const Model& genre);

/// The genre model's part of some rows of sounds.
MatrixView genre_scores(const MatrixView& sounds);

/// Reads sounds from a library.
class SoundReader {
 public:
  SoundReader(library::Library& library, Model genre) : library_(library), genre_(std::move(genre)) {}

  Sounds read(std::span<const TrackId> ids);

  /// The same for tracks that will be asked for again, until `forget`.
  Sounds read_and_keep(std::span<const TrackId> ids);
  void forget() { kept_.clear(); }

 private:
  struct Kept {
    Vector row;
    bool is_music;
    bool is_heard;
  };

  library::Library& library_;
  Model genre_;
  std::unordered_map<TrackId, Kept> kept_;
};

/// Maps sounds to points of unit length, which are near where tracks are alike for this collection.
struct Embedding {
  Vector mean;
  Vector scale;

  /// From a sample of the collection.
  static Embedding fit(const Sounds& sample);

  Matrix apply(Matrix sounds) const;

  void fields(auto&& field) {
    field(mean);
    field(scale);
  }
};

}  // namespace earmark::yours
