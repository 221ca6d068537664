#pragma once

#include "earmark/learn.hpp"
#include "learn/truth.hpp"

namespace earmark::evaluation {

struct Plan {
  std::vector<learn::Fold> folds;  ///< none if the examples cannot be divided
  std::string words;
  std::vector<std::string> notes;
};

/// Divides the examples as the protocol says. Those of another collection are marked as a split's "test".
Plan make_plan(const Protocol& protocol, const std::vector<Example>& examples,
               const std::vector<std::string>& labels, const learn::Truth& truth);

}  // namespace earmark::evaluation
