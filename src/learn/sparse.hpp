#pragma once

#include <span>

#include "base/matrix.hpp"
#include "base/sparse_row.hpp"

namespace earmark::learn {

struct ColumnRange {
  Index first = 0, end = 0;
};

using SparseRows = std::vector<SparseRow>;

/// rows × weights
Matrix times(const SparseRows& rows, const Matrix& weights);

/// rowsᵀ × weights, for rows of this many columns.
Matrix transposed_times(const SparseRows& rows, const Matrix& weights, Index columns);

/// The dot product of each of `rows` with each of the chosen `others`, over a range of columns.
Matrix dot_products(const SparseRows& rows, const SparseRows& others, const Indices& chosen,
                    ColumnRange range);

/// The part of a row in a range of columns.
SparseRow restricted(const SparseRow& row, ColumnRange range);

}  // namespace earmark::learn
