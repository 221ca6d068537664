#pragma once

#include <map>

#include "earmark/evaluation.hpp"

namespace earmark::evaluation {

/// How many answers about some examples there were, and how many of those were right.
struct Count {
  double right = 0, answers = 0;

  void add(bool is_right) {
    right += is_right;
    ++answers;
  }
};

using GroupCounts = std::map<std::int64_t, Count>;

GroupCounts counts_by_group(const std::vector<Answer>& answers);

double accuracy_of(const GroupCounts& groups);

/// Wilson's 95% interval, for the number of independent examples that would vary as much as these groups do.
/// That is at most `examples`, however often each was answered.
std::array<double, 2> interval_of(const GroupCounts& groups, double examples);

/// Fills in every figure, those of the folds too, from the labels and the answers.
void add_figures(Evaluation& evaluation);

}  // namespace earmark::evaluation
