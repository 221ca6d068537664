#include "learn/scorer.hpp"

#include <algorithm>

namespace earmark::learn {

Matrix Scorer::score(const Table& table) const {
  Matrix x = table.dense();
  if (weights.size() > 0) x = times(table.sparse(), weights);
  if (!basis.empty())
    x = dot_products(table.sparse(), basis, first_indices(std::ssize(basis)), {0, table.columns()});
  return table.averaged(run(stages, std::move(x)), first_indices(table.examples()));
}

Index Scorer::outputs(Index columns) const {
  const bool wide = columns > Table::widest_dense;
  const bool weighted = weights.size() > 0;
  const bool sound_basis = std::ranges::all_of(basis, [](const SparseRow& row) {
    return row.columns.size() == row.values.size() && std::ranges::is_sorted(row.columns);
  });
  if (weighted + !basis.empty() != wide || (weighted && weights.rows() != columns) || !sound_basis) return 0;
  Index count = columns;
  if (wide) count = weighted ? weights.cols() : std::ssize(basis);
  for (const auto& stage : stages) {
    if (count > 0) count = std::visit([&](const auto& s) { return s.outputs(count); }, stage);
  }
  return count;
}

}  // namespace earmark::learn
