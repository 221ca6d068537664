#pragma once

#include <utility>
#include <vector>

#include "base/indices.hpp"

namespace earmark::neighbours {

/// Pairs of rows within `distance` of each other: enough of them to link each set of near copies.
/// It is exact up to 2,048 rows. Beyond that, its time grows nearly in proportion to the rows, and it may
/// miss a pair that is almost `distance` apart.
std::vector<std::pair<Index, Index>> near_pairs(const MatrixView& rows, float distance);

/// For each track, the first that is the same recording: its row is within `distance`, and it is about as
/// long.
Indices first_copies(const MatrixView& rows, std::span<const double> seconds, float distance);

/// Sets of numbers that can be joined: a union-find structure.
class Partition {
 public:
  explicit Partition(Index size) : parents_(first_indices(size)) {}

  /// The lowest number in this one's set.
  Index first_of(Index item);

  /// False if they were in one set already.
  bool join(Index a, Index b);

 private:
  Indices parents_;
};

}  // namespace earmark::neighbours
