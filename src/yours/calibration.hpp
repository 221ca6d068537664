#pragma once

#include "base/matrix.hpp"

namespace earmark::yours {

/// Temperature scaling: probabilities in proportion to each score to the power of `sharpness`, the inverse
/// temperature. What the scores leave of 1 competes too, as "none of these", so a row may sum to less than 1.
Matrix sharpened(const MatrixView& scores, float sharpness);

/// A log-normal prior for the sharpness.
struct SharpnessPrior {
  float median = 1;
  float spread = 0.3f;  ///< the standard deviation of its logarithm
};

struct Calibration {
  float sharpness = 1;
  float error_rate = 0;  ///< the share of the targets that seem to be wrong at random
};

/// The maximum a posteriori estimate, from held-out scores. The error rate is one of `error_rates`.
Calibration calibrate(const Matrix& scores, const Matrix& targets, const Vector& weights,
                      SharpnessPrior prior, std::span<const float> error_rates);

}  // namespace earmark::yours
