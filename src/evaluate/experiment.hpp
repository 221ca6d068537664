#pragma once

#include <atomic>

#include "earmark/learn.hpp"
#include "features/feature_set.hpp"
#include "learn/trainer.hpp"

namespace earmark::evaluation {

/// Scores for the examples that were tested.
struct Outcome {
  Indices tested;
  Matrix scores;
  std::vector<learn::Fit> fits;  ///< only what they chose
};

/// Fits on each fold's training side and scores its test side, counting the folds in `done`.
Outcome run_folds(const learn::Trainer& trainer, const std::vector<learn::Fold>& folds,
                  std::atomic<std::size_t>& done);

/// An answer for each tested example, sure from `threshold` on.
std::vector<Answer> answers_of(const Outcome& outcome, const learn::Truth& truth,
                               const std::vector<Example>& examples, float threshold);

/// Fills in the parts for reports.
void explore(Evaluation& evaluation, const features::FeatureSet& set, const learn::Table& table,
             const learn::Truth& truth, const Indices& tested);

}  // namespace earmark::evaluation
