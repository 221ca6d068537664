#pragma once

#include <span>

#include "earmark/evaluation.hpp"

namespace earmark::evaluation {

/// What two recipes' answers are paired by. Either way, related examples never count as independent.
enum class Pairing : std::uint8_t {
  folds,   ///< for folds that were drawn: Nadeau and Bengio's corrected resampled t-test
  groups,  ///< for one split: a paired t-test clustered by group, with the same correction
};

/// Tests each evaluation against each other one. All must have answered the same examples in the same folds.
void add_comparisons(std::span<Evaluation> evaluations, Pairing pairing);

}  // namespace earmark::evaluation
