#pragma once

#include "earmark/learn.hpp"
#include "learn/truth.hpp"

namespace earmark::evaluation {

/// The folds of one seed.
struct Repeat {
  std::uint64_t seed = 0;
  std::vector<learn::Fold> folds;  ///< none if the examples cannot be divided
};

/// Which examples are learnt from and which are tested.
struct Division {
  std::vector<Repeat> repeats;
  std::string words;
  std::vector<std::string> notes;
};

/// Throws an Error if the protocol's parts are out of range, or do not go together.
void check(const Protocol& protocol);

/// Divides the examples as the protocol says. Those of another collection are marked as a split's "test".
/// A given split loses the training examples that share one of `known_groups` with a tested one.
Division divide(const Protocol& protocol, const std::vector<Example>& examples,
                const std::vector<std::string>& labels, const learn::Truth& truth,
                const Indices& known_groups);

}  // namespace earmark::evaluation
