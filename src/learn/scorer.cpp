#include "learn/scorer.hpp"

#include <algorithm>

namespace earmark::learn {

Matrix Scorer::score(const Table& table) const {
  std::span rest(stages);
  Matrix x;
  if (weights.size() > 0) {
    x = times(table.sparse(), weights);
  } else if (!basis.empty()) {
    x = dot_products(table.sparse(), basis, first_indices(std::ssize(basis)), {0, table.columns()});
  } else if (!rest.empty() && std::holds_alternative<Linear>(rest[0])) {
    x = std::get<Linear>(rest[0]).apply(table.dense());  // copying the table would take as long as this
    rest = rest.subspan(1);
  } else {
    x = table.dense();
  }
  return table.averaged(run(rest, std::move(x)), first_indices(table.examples()));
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
