#include "learn/table.hpp"

#include <algorithm>
#include <numeric>

namespace earmark::learn {

void Table::add(std::span<const float> dense, std::vector<SparseRow> sparse) {
  first_rows_.push_back(rows() + std::ssize(dense) / columns_ + std::ssize(sparse));
  if (!is_wide()) {
    dense_.insert(dense_.end(), dense.begin(), dense.end());
    return;
  }
  for (; !dense.empty(); dense = dense.subspan(columns_)) {
    auto& row = sparse.emplace_back(
        SparseRow{std::vector<std::uint32_t>(columns_), {dense.begin(), dense.begin() + columns_}});
    std::iota(row.columns.begin(), row.columns.end(), 0);
  }
  std::ranges::move(sparse, std::back_inserter(sparse_));
}

Table Table::subset(const Indices& examples) const {
  Table part(columns_);
  for (const Index example : examples) {
    const Index first = first_rows_[example];
    const Index count = row_count(example);
    if (is_wide()) part.add({}, {sparse_.begin() + first, sparse_.begin() + first + count});
    if (!is_wide()) part.add(std::span(dense_).subspan(first * columns_, count * columns_));
  }
  return part;
}

Matrix Table::pick(const Indices& columns) const {
  if (!is_wide()) return dense()(Eigen::all, columns);
  return Matrix::NullaryExpr(rows(), std::ssize(columns), [&](Index i, Index j) {
    const auto& row = sparse_[i];
    const auto found = std::ranges::lower_bound(row.columns, columns[j]);
    return found != row.columns.end() && *found == columns[j] ? row.values[found - row.columns.begin()]
                                                              : 0.0f;
  });
}

Indices Table::rows_of(const Indices& examples) const {
  Indices rows;
  for (const Index example : examples) {
    for (Index row = first_rows_[example]; row < first_rows_[example + 1]; ++row) rows.push_back(row);
  }
  return rows;
}

Matrix Table::averaged(Matrix values, const Indices& examples) const {
  if (values.rows() == std::ssize(examples)) return values;
  Matrix means(examples.size(), values.cols());
  Index row = 0;
  for (Index i = 0; i < means.rows(); ++i) {
    means.row(i) = values.middleRows(row, row_count(examples[i])).colwise().mean();
    row += row_count(examples[i]);
  }
  return means;
}

Indices places_in(const Indices& all, const Indices& some) {
  Indices places(some.size());
  std::ranges::transform(some, places.begin(),
                         [&](Index item) { return std::ranges::lower_bound(all, item) - all.begin(); });
  return places;
}

}  // namespace earmark::learn
