#pragma once

#include <limits>
#include <string_view>
#include <vector>

#include "learn/stages.hpp"

namespace earmark::learn {

/// What a learner is given.
struct Problem {
  Matrix x;        ///< centred, and scaled so that its columns' variances sum to 1
  Matrix y;        ///< 1 where a row has a label. Every label has a row
  Vector weights;  ///< one for each row, with a mean of 1
  bool exclusive = true;
  std::uint64_t seed = 0;
};

/// A way to get scores that rise with the odds of each label. Calibration makes probabilities of them.
struct Learner {
  std::string_view name;
  Stages (*fit)(const Problem& problem, float setting);
  std::string_view setting_name;                        ///< empty if it has none
  std::vector<float> settings;                          ///< those to choose among; the first is the usual one
  Index most_rows = std::numeric_limits<Index>::max();  ///< more rows than this are sampled
  bool needs_axes = false;                              ///< its answers change if the columns are rotated
};

/// Kernel learners take time that grows with the cube of the rows.
inline constexpr Index most_kernel_rows = 3000;

/// Throws an Error that lists the names if there is no such learner.
const Learner& learner(std::string_view name);

Stages fit_logistic(const Problem& problem, float c);
Stages fit_mlp(const Problem& problem, float c);
Stages fit_ridge(const Problem& problem, float lambda);
Stages fit_ridge_rbf(const Problem& problem, float lambda);
Stages fit_svm_linear(const Problem& problem, float c);
Stages fit_svm_poly(const Problem& problem, float c);
Stages fit_svm_rbf(const Problem& problem, float c);
Stages fit_tree(const Problem& problem, float alpha);
Stages fit_nbtree(const Problem& problem, float unused);

/// Gaussian naive Bayes on some of the rows. Each label is drawn towards `parent`, where there is one.
Bayes fit_bayes(const Problem& problem, const Indices& rows, const Bayes* parent = nullptr);

}  // namespace earmark::learn
