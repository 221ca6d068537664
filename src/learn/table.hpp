#pragma once

#include <span>
#include <vector>

#include "base/indices.hpp"
#include "base/sparse_row.hpp"

namespace earmark::learn {

/// The features of some examples. An example has one row, or several whose scores are averaged.
class Table {
 public:
  /// Wider tables are kept as sparse rows, and are learnt from through the rows' dot products.
  static constexpr Index widest_dense = 4096;

  explicit Table(Index columns) : columns_(columns) {}

  /// Adds an example, from whole dense rows or else from sparse ones.
  void add(std::span<const float> dense, std::vector<SparseRow> sparse = {});
  void reserve(Index rows) { dense_.reserve(is_wide() ? 0 : rows * columns_); }

  Index columns() const { return columns_; }
  Index rows() const { return first_rows_.back(); }
  Index examples() const { return std::ssize(first_rows_) - 1; }
  bool is_wide() const { return columns_ > widest_dense; }

  Eigen::Map<const Matrix> dense() const { return {dense_.data(), is_wide() ? 0 : rows(), columns_}; }
  const std::vector<SparseRow>& sparse() const { return sparse_; }

  /// Calls visit(column, value) for each stored value of a row.
  void for_each_value(Index row, auto visit) const {
    if (!is_wide()) {
      for (Index column = 0; column < columns_; ++column) visit(column, dense_[row * columns_ + column]);
      return;
    }
    for (std::size_t i = 0; i < sparse_[row].columns.size(); ++i)
      visit(sparse_[row].columns[i], sparse_[row].values[i]);
  }

  Table subset(const Indices& examples) const;

  /// Some columns of every row.
  Matrix pick(const Indices& columns) const;

  Index row_count(Index example) const { return first_rows_[example + 1] - first_rows_[example]; }
  Indices rows_of(const Indices& examples) const;

  /// A row for each example, from `values`, which has those of rows_of(examples).
  Matrix averaged(Matrix values, const Indices& examples) const;

 private:
  Index columns_;
  Indices first_rows_{0};
  std::vector<float> dense_;
  std::vector<SparseRow> sparse_;
};

/// Where each of `some` is in `all`, which ascends.
Indices places_in(const Indices& all, const Indices& some);

}  // namespace earmark::learn
