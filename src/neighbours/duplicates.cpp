#include "neighbours/duplicates.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace earmark::neighbours {
namespace {

using Pairs = std::vector<std::pair<Index, Index>>;

/// Up to this many rows, every pair is compared. Beyond, only those in one leaf of a random projection tree.
constexpr Index most_exact = 2048;
constexpr Index leaf_size = 128;
constexpr int trees = 6;
constexpr int directions = 64;  // to project on, shared by the trees

/// A row is paired with no more than this, since there may be any number of copies.
constexpr int most_links = 8;

/// Copies differ in length by their silences and fades: by this many seconds, or this share.
constexpr double length_slack = 5;
constexpr double length_share = 0.05;

/// Compares each of these rows with those before it, as |a - b|² = |a|² + |b|² - 2 a·b.
void compare(const MatrixView& rows, std::span<const Index> some, float distance, Pairs& pairs) {
  Matrix part(some.size(), rows.cols());
  for (Index i = 0; i < part.rows(); ++i) part.row(i) = rows.row(some[i]);
  const Matrix products = row_products(part, part);
  const Vector norms = products.diagonal();  // squared
  for (Index i = 1; i < part.rows(); ++i) {
    const Vector squares = norms.head(i) - 2 * products.row(i).head(i);  // lacking norms[i]
    if (squares.minCoeff() + norms[i] > distance * distance) continue;
    int links = 0;
    for (Index j = i - 1; j >= 0 && links < most_links; --j) {
      if (squares[j] + norms[i] <= distance * distance) {
        pairs.emplace_back(some[j], some[i]);
        ++links;
      }
    }
  }
}

/// One random projection tree: it splits the rows at the median along random directions. Near copies seldom
/// fall on different sides.
void search(const MatrixView& rows, const Matrix& projections, std::span<Index> some, float distance,
            Random& random, Pairs& pairs) {
  if (std::ssize(some) <= leaf_size) {
    compare(rows, some, distance, pairs);
    return;
  }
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
  Pairs pairs;
  if (rows.rows() <= most_exact) {
    compare(rows, all, distance, pairs);
    return pairs;
  }

  std::vector<Pairs> found(trees);
  const Matrix projections = product(rows, Random(0).uniform_matrix(rows.cols(), directions)).transpose();
  parallel_for(trees, [&](std::size_t tree) {
    Indices order = all;
    Random random(tree + 1);
    search(rows, projections, order, distance, random, found[tree]);
  });
  for (const auto& of_tree : found) pairs.insert(pairs.end(), of_tree.begin(), of_tree.end());
  return pairs;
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
  while (parents_[item] != item) {
    parents_[item] = parents_[parents_[item]];  // path halving
    item = parents_[item];
  }
  return item;
}

bool Partition::join(Index a, Index b) {
  const Index first_a = first_of(a);
  const Index first_b = first_of(b);
  parents_[std::max(first_a, first_b)] = std::min(first_a, first_b);
  return first_a != first_b;
}

}  // namespace earmark::neighbours
