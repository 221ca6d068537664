#pragma once

#include <functional>

#include "learn/sparse.hpp"
#include "learn/table.hpp"
#include "learn/truth.hpp"

namespace earmark::learn {

/// For each column, the share of its variance over these examples that lies between the labels.
Vector separation(const Table& table, const Truth& truth, const Indices& examples);

/// The `count` columns in a range with the highest values, highest first.
Indices best_columns(const Vector& values, ColumnRange range, Index count);

struct SelectionStep {
  Index column;
  double accuracy;  ///< once this column has joined those before it
};

/// Greedy forward selection: each step adds the candidate that gives the best accuracy.
/// It looks a few steps past the best set before it settles for that.
std::vector<SelectionStep> select_columns(Indices candidates,
                                          const std::function<double(const Indices&)>& accuracy_of);

}  // namespace earmark::learn
