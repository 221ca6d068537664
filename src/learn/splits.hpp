#pragma once

#include <array>

#include "base/indices.hpp"
#include "learn/learners.hpp"

namespace earmark::learn {

struct Split {
  Index column = -1;
  float threshold = 0;
  double gain = 0;  ///< in weighted Gini impurity
};

Vector label_weights(const Problem& problem, const Indices& rows);

/// The rows up to the threshold, and those above it.
std::array<Indices, 2> divided(const Problem& problem, const Indices& rows, const Split& split);

/// Finds the splits of a tree's nodes. It sorts each column once, and keeps a node's rows together in all.
class Splitter {
 public:
  struct Node {
    Indices rows;
    Index first = 0;  ///< its place in each sorted column
  };

  explicit Splitter(const Problem& problem);

  Node root() const { return {first_indices(problem_.x.rows())}; }

  /// The best threshold of each column that has one with `fewest` rows on either side, best first.
  std::vector<Split> best_splits(const Node& node, std::size_t fewest) const;

  /// The node cannot be used after this.
  std::array<Node, 2> divide(const Node& node, const Split& split);

 private:
  const Problem& problem_;
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> weighted_labels_;
  std::vector<std::vector<std::pair<float, int>>> columns_;  ///< values, with their rows
};

}  // namespace earmark::learn
