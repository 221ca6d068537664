#pragma once

#include "learn/stages.hpp"

namespace earmark::learn {

/// The score of a label that the learner had no example of.
inline constexpr float unlearnt_score = -1e6f;

/// The weighted sum of the cross entropies of log odds against targets. The odds become its gradient.
double cross_entropy(Matrix& odds, const MatrixView& targets, const Vector& weights, bool exclusive);

struct Calibration {
  Scale stage;  ///< from scores to log odds
  double loss;  ///< the mean cross entropy that is left
};

/// From scores that the examples got while held out. Exclusive labels share a temperature, and a weight for
/// their log priors. Otherwise each label has Platt's slope and offset.
Calibration calibrate(const Matrix& scores, const Matrix& targets, bool exclusive);

}  // namespace earmark::learn
