#include "neighbours/duplicates.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace earmark::neighbours {
namespace {

using Pairs = std::vector<std::pair<Index, Index>>;

constexpr Index most_exact = 2048, leaf_size = 128;
constexpr int trees = 6, directions = 64;

// Copies differ in length by their silences and fades: this many seconds, or this share.
constexpr double length_slack = 5, length_share = 0.05;

/// Compares all of these rows. Each is paired with a few at most, as there may be any number of copies.
void compare(const MatrixView& rows, std::span<const Index> some, float distance, Pairs& pairs) {
  Matrix part(some.size(), rows.cols());
  for (Index i = 0; i < part.rows(); ++i) part.row(i) = rows.row(some[i]);
  const Matrix products = row_products(part, part);
  const Vector norms = products.diagonal();
  for (Index i = 1; i < part.rows(); ++i) {
    const Vector squares = norms.head(i) - 2 * products.row(i).head(i);
    if (squares.minCoeff() + norms[i] > distance * distance) continue;
    int links = 0;
    for (Index j = i - 1; j >= 0 && links < 8; --j) {
      if (squares[j] + norms[i] <= distance * distance) pairs.emplace_back(some[j], some[i]), ++links;
    }
  }
}

/// Halves the rows along random directions. Near copies seldom fall on different sides.
void search(const MatrixView& rows, const Matrix& projections, std::span<Index> some, float distance,
            Random& random, Pairs& pairs) {
  if (std::ssize(some) <= leaf_size) return compare(rows, some, distance, pairs);
  const auto along = projections.row(static_cast<Index>(random.uniform() * directions));
  const auto half = some.size() / 2;
  std::ranges::nth_element(some, some.begin() + half, {},
                           [&](Index row) { return std::pair(along[row], row); });
  search(rows, projections, some.first(half), distance, random, pairs);
  search(rows, projections, some.subspan(half), distance, random, pairs);
}

}  // namespace

Pairs near_pairs(const MatrixView& rows, float distance) {
  const Indices all = first_indices(rows.rows());
  std::vector<Pairs> found(trees);
  if (rows.rows() <= most_exact) return compare(rows, all, distance, found[0]), found[0];

  const Matrix projections = product(rows, Random(0).uniform_matrix(rows.cols(), directions)).transpose();
  parallel_for(trees, [&](std::size_t tree) {
    Indices order = all;
    Random random(tree + 1);
    search(rows, projections, order, distance, random, found[tree]);
  });
  for (int tree = 1; tree < trees; ++tree)
    found[0].insert(found[0].end(), found[tree].begin(), found[tree].end());
  return found[0];
}

Indices first_copies(const MatrixView& rows, std::span<const double> seconds, float distance) {
  Partition recordings(rows.rows());
  for (const auto& [a, b] : near_pairs(rows, distance)) {
    const auto [shorter, longer] = std::minmax(seconds[a], seconds[b]);
    if (longer - shorter <= std::max(length_slack, length_share * longer)) recordings.join(a, b);
  }
  Indices firsts;
  for (Index i = 0; i < rows.rows(); ++i) firsts.push_back(recordings.first_of(i));
  return firsts;
}

Index Partition::first_of(Index item) {
  while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
  return item;
}

bool Partition::join(Index a, Index b) {
  a = first_of(a), b = first_of(b);
  parents_[std::max(a, b)] = std::min(a, b);
  return a != b;
}

}  // namespace earmark::neighbours
