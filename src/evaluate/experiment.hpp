#pragma once

#include <atomic>

#include "earmark/learn.hpp"
#include "features/joined.hpp"
#include "learn/trainer.hpp"
#include "model/definition.hpp"

namespace earmark::evaluation {

/// What the learner made of the examples that were tested.
struct FoldScores {
  Indices tested;  ///< ascending
  Matrix probabilities;
  std::vector<learn::Fit> fits;  ///< only what they chose
};

/// What a scan would say of the examples that were tested.
struct Outcome {
  Indices tested;
  std::vector<Prediction> predictions;
};

/// Fits on each fold's training side and scores its test side, counting the folds in `done`.
FoldScores run_folds(const learn::Trainer& trainer, const std::vector<learn::Fold>& folds,
                     std::atomic<std::size_t>& done);

/// Decides as a model does: by the outline's labels and threshold, and gates from each fold's training side.
Outcome decide_in_folds(const model::Definition& outline, const learn::Table& table,
                        const learn::Truth& truth, const std::vector<learn::Fold>& folds,
                        const FoldScores& scores);

/// Fills in the parts for reports. `tested` are the examples of the first answers.
void explore(Evaluation& evaluation, const features::Joined& set, learn::Spaces& spaces,
             const learn::Truth& truth, const Indices& tested);

}  // namespace earmark::evaluation
