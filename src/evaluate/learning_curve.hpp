#pragma once

#include <atomic>

#include "evaluate/metrics.hpp"
#include "evaluate/protocol.hpp"
#include "learn/trainer.hpp"

namespace earmark::evaluation {

/// Fits to shares of each fold's training side, in whole groups, and tests on all of its test side.
class LearningCurve {
 public:
  LearningCurve(const learn::Truth& truth, const std::vector<double>& shares);

  /// Counts its fits in `done`.
  void add_repeat(const learn::Trainer& trainer, const Repeat& repeat, std::atomic<std::size_t>& done);

  /// A share that leaves some fold too little to learn from is left out, with a note.
  void add_to(Evaluation& evaluation) const;

 private:
  struct Sums {
    bool is_too_small = false;
    double fits = 0;
    Count trained;
    GroupCounts tested;
  };

  const learn::Truth& truth_;
  std::map<double, Sums> by_share_;
};

}  // namespace earmark::evaluation
