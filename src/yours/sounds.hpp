#pragma once

#include <unordered_map>

#include "learn/stages.hpp"
#include "library/library.hpp"

namespace earmark::yours {

/// The learner's raw input for some tracks.
struct Sounds {
  /// A track is unheard if it is broken or has no features. Its row is then 0.
  enum class Kind : std::uint8_t { unheard, not_music, music };

  Matrix rows;  ///< a track's musicnn features, and then the genre model's scores
  std::vector<Kind> kinds;

  bool is_heard(Index row) const { return kinds[row] != Kind::unheard; }
  bool is_music(Index row) const { return kinds[row] == Kind::music; }
};

/// The model that gives the prior: the one named genre if it hears musicnn features, else the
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

  /// The width of the rows that it gives.
  Index columns() const;

  /// A track's musicnn features. They are empty if it is broken, or has none.
  std::vector<float> features_of(TrackId id);

  Sounds read(std::span<const TrackId> ids);

  /// The same for tracks that will be asked for again, until `forget`.
  Sounds read_and_keep(std::span<const TrackId> ids);
  void forget() { kept_.clear(); }

 private:
  struct Kept {
    Vector row;
    Sounds::Kind kind;
  };

  library::Library& library_;
  Model genre_;
  std::unordered_map<TrackId, Kept> kept_;
};

/// Standardises sounds by the statistics of this collection, and scales them to points of unit length.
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
