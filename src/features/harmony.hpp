#pragma once

#include <string>
#include <vector>

#include "features/patch.hpp"

namespace earmark::features {

/// Counts a track's notes, chords and changes of chord, for a model to tell its key by.
class Harmony {
 public:
  /// Each profile has a value for each of the 12 pitch classes from C. Two measures of how tonal it is
  /// follow.
  static constexpr int profiles = 14;
  static constexpr int columns = 12 * profiles + 2;
  static std::string column_name(int column);

  void hear(const Patch& patch);
  std::vector<float> row();

 private:
  void count_waiting();

  std::vector<Matrix> waiting_;  ///< the peaks of patches whose tuning is not yet known
  std::vector<float> weights_;   ///< of those
  Matrix sums_ = Matrix::Zero(profiles, 12);
  float in_tune_ = 0;
  float peakiness_ = 0;
  float weight_ = 0;
};

}  // namespace earmark::features
