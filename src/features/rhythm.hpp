#pragma once

#include <string>
#include <vector>

#include "features/exact_tempo.hpp"
#include "features/patch.hpp"

namespace earmark::features {

/// Finds a few tempos that a track may have, and describes each, for a model to choose from.
class Rhythm {
 public:
  static constexpr int candidates = 6;
  static constexpr int candidate_columns = 59;  ///< the first is its BPM, or 0 if there are too few
  static constexpr int columns = candidates * candidate_columns;
  static std::string column_name(int column);

  void hear(const Patch& patch);
  std::vector<float> row() const;

 private:
  std::vector<Beats> beats_;
  std::vector<Vector> repetitions_;  ///< of the first curve, for each patch
  Matrix sums_;                      ///< of the patches' autocorrelations, a row for each curve
  double weight_ = 0;
};

}  // namespace earmark::features
