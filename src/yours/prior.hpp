#pragma once

#include "base/matrix.hpp"
#include "word/list.hpp"

namespace earmark::yours {

/// The prior mean of the regression: the genre model's answer, in a person's labels.
struct Prior {
  Matrix shares;  ///< of each of its genres (a row) that go to each label

  /// How much the genres that go to no label count, from 0 to 1. A list says that they are rare.
  float weight_of_others = 1;

  /// What it is multiplied by for music unlike every example. Without a list, that keeps it from being sure.
  float trust = 1;

  static Prior of(const word::Labels& labels, const word::List& list, const Model& model);

  /// A looser one, in which a label such as "Smooth Jazz" also gets a share of the genre that it ends with.
  static Prior by_last_word(const word::Labels& labels, const word::List& list, const Model& model);

  /// A probability for each label. What is left of 1 is for none of them.
  Matrix apply(const MatrixView& sounds) const;

  void fields(auto&& field) {
    field(shares);
    field(weight_of_others);
    field(trust);
  }
};

}  // namespace earmark::yours
