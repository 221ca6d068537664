#pragma once

#include "base/matrix.hpp"

namespace earmark::yours {

/// From a regression's scores to probabilities, in proportion to each score's power. What the scores leave of
/// 1 competes too, as "none of these", so the probabilities may sum to less.
Matrix sharpened(const MatrixView& scores, float sharpness);

/// What is believed before any example is seen.
struct Belief {
  float sharpness = 1;
  float spread = 0.3f;  ///< the deviation of its logarithm
};

struct Calibration {
  float sharpness = 1;
  float error_rate = 0;  ///< the share of the targets that seem to be wrong at random
};

/// The most probable, given scores that examples got while held out. The error rate is one of `error_rates`.
Calibration calibrate(const Matrix& scores, const Matrix& targets, const Vector& weights, Belief belief,
                      std::span<const float> error_rates);

}  // namespace earmark::yours
