#pragma once

#include <map>
#include <memory>

#include "learn/scorer.hpp"

namespace earmark::learn {

struct Transform {
  Index components = 0;  ///< of PCA; 0 for none
  ColumnRange doubled;   ///< columns of a dense table that count double
};

/// A table's rows as a dense matrix, made once and shared by all folds. It uses no labels and no statistics.
class Space {
 public:
  /// The table itself if it is dense. If it is wide, its rows' dot products over a range of the columns.
  Space(const Table& table, ColumnRange range, std::uint64_t seed);

  /// Just some columns.
  Space(const Table& table, Indices columns);

  Matrix rows(const Indices& rows) const;

  /// Learns scaling and PCA from these rows alone, and transforms them in place.
  Stages fit_transform(const Indices& rows, Matrix& x, const Transform& transform) const;

  /// What takes a new table through stages that were learnt here.
  Scorer scorer(Stages stages) const;

  bool has_axes() const { return landmarks_.empty(); }

 private:
  /// Gives the scorer the landmarks to take dot products with or, if that is smaller, a weight for each
  /// column.
  void replace_nystrom_map(Scorer& scorer, Stages& stages) const;

  const Table& table_;
  ColumnRange range_;
  Indices landmarks_;  ///< of the Nyström map: the rows that dot products are taken with
  Indices picked_;
  Matrix values_;  ///< empty if they are the table's
};

/// Keeps a table's spaces from one recipe or seed to the next, as a wide table's are slow to make.
class Spaces {
 public:
  explicit Spaces(const Table& table) : table_(table) {}

  const Table& table() const { return table_; }

  /// For one thread at a time.
  std::shared_ptr<const Space> of(ColumnRange range, std::uint64_t seed);

 private:
  const Table& table_;
  std::map<std::pair<Index, Index>, std::shared_ptr<const Space>> kept_;  ///< by their ranges
};

}  // namespace earmark::learn
