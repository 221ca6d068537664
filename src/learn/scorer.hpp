#pragma once

#include "learn/sparse.hpp"
#include "learn/stages.hpp"
#include "learn/table.hpp"

namespace earmark::learn {

/// From a table's rows to scores for its examples. A wide table comes in through `weights` or `basis`.
struct Scorer {
  Matrix weights;    ///< a row for each column of the table
  SparseRows basis;  ///< rows to take dot products with
  Stages stages;

  Matrix score(const Table& table) const;

  /// The number of scores for a table of this width, or 0 if the parts do not fit together.
  Index outputs(Index columns) const;
  void fields(auto&& field) {
    field("weights", weights);
    field("basis", basis);
    field("stages", stages);
  }
};

}  // namespace earmark::learn
