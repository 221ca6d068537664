#pragma once

#include <span>

#include "base/matrix.hpp"

namespace earmark::learn {

/// The labels of some examples, and which of them must stay together.
struct Truth {
  Matrix targets;  ///< 1 where an example has a label
  Indices groups;  ///< a number for each example

  /// Whether no example has several labels.
  bool exclusive() const { return targets.rowwise().sum().maxCoeff() <= 1; }

  /// For each label, the number of groups among these examples that have it.
  Indices groups_with_label(const Indices& examples) const;

  /// The share of the examples whose best score is one of their labels.
  double accuracy(const Matrix& scores, const Indices& examples) const;
};

struct Fold {
  Indices train, test;
};

/// Divides the examples in the given shares, keeping groups whole and labels in proportion as far as that
/// allows. Each part is the test side of a fold. Parts that would be empty, or everything, are left out.
std::vector<Fold> make_folds(const Truth& truth, const Indices& examples, std::span<const double> shares,
                             std::uint64_t seed);

/// In equal shares.
std::vector<Fold> make_folds(const Truth& truth, const Indices& examples, int count, std::uint64_t seed);

/// A weight for each example, with a mean of 1, such that labels weigh the same however many examples they
/// have. Within a label, a group weighs as the square root of its size.
Vector balanced_weights(const Truth& truth, const Indices& examples);

}  // namespace earmark::learn
