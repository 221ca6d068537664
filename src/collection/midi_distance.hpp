#pragma once

#include <utility>
#include <vector>

#include "base/matrix.hpp"
#include "base/sparse_row.hpp"
#include "earmark/model.hpp"

namespace earmark::collection {

/// How far pieces are from some seeds, by their composition features: 1 less the mean of two cosines. That of
/// the features finds other versions of a piece. That of the composer model's evidence finds the same style.
class MidiDistance {
 public:
  MidiDistance();

  void add_seed(const SparseRow& row);

  /// Which seed the piece is nearest to, and its distance.
  std::pair<std::size_t, float> nearest(const SparseRow& row) const;

 private:
  struct Seed {
    Vector features;  ///< of unit length, as is the style
    Vector style;
  };

  Vector log_odds(SparseRow row) const;
  Vector style_of(const SparseRow& row) const;

  Model composer_ = Model::built_in("composer");
  Vector prior_;  ///< the log odds for a piece with no features
  std::vector<Seed> seeds_;
};

}  // namespace earmark::collection
