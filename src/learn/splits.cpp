#include "learn/splits.hpp"

#include <algorithm>

namespace earmark::learn {

Vector label_weights(const Problem& problem, const Indices& rows) {
  Vector sums = Vector::Zero(problem.y.cols());
  for (const Index row : rows) sums += problem.weights[row] * problem.y.row(row);
  return sums;
}

std::array<Indices, 2> divided(const Problem& problem, const Indices& rows, const Split& split) {
  std::array<Indices, 2> sides;
  for (const Index row : rows) sides[problem.x(row, split.column) > split.threshold].push_back(row);
  return sides;
}

Splitter::Splitter(const Problem& problem)
    : problem_(problem),
      weighted_labels_((problem.weights.asDiagonal() * problem.y).cast<double>()),
      columns_(problem.x.cols()) {
  for (Index column = 0; column < problem.x.cols(); ++column) {
    auto& sorted = columns_[column];
    sorted.reserve(problem.x.rows());
    for (int row = 0; row < problem.x.rows(); ++row) sorted.emplace_back(problem.x(row, column), row);
    std::ranges::sort(sorted);
  }
}

std::vector<Split> Splitter::best_splits(const Node& node, std::size_t fewest) const {
  const Eigen::RowVectorXd all = label_weights(problem_, node.rows).cast<double>();
  const double total = problem_.weights(node.rows).cast<double>().sum();
  const double unsplit = all.squaredNorm() / total;
  std::vector<Split> splits;
  Eigen::RowVectorXd left(all.size());
  for (Index column = 0; column < problem_.x.cols(); ++column) {
    const auto sorted = std::span(columns_[column]).subspan(node.first, node.rows.size());
    Split best{.gain = 1e-6 * total};
    left.setZero();
    double weight = 0;
    for (std::size_t i = 0; i + fewest < sorted.size(); ++i) {
      const auto [value, row] = sorted[i];
      const float next = sorted[i + 1].first;
      left += weighted_labels_.row(row);
      weight += problem_.weights[row];
      if (i + 1 < fewest || value == next) continue;
      const double gain =
          left.squaredNorm() / weight + (all - left).squaredNorm() / (total - weight) - unsplit;
      if (const float middle = (value + next) / 2; gain > best.gain)
        best = {.column = column, .threshold = middle < next ? middle : value, .gain = gain};
    }
    if (best.column >= 0) splits.push_back(best);
  }
  std::ranges::stable_sort(splits, std::greater(), &Split::gain);
  return splits;
}

std::array<Splitter::Node, 2> Splitter::divide(const Node& node, const Split& split) {
  auto [left, right] = divided(problem_, node.rows, split);
  std::vector<char> goes_left(problem_.x.rows());
  for (const Index row : left) goes_left[row] = 1;
  for (auto& column : columns_) {
    const auto first = column.begin() + node.first;
    std::stable_partition(first, first + std::ssize(node.rows),
                          [&](const auto& entry) { return goes_left[entry.second] != 0; });
  }
  const Index middle = node.first + std::ssize(left);
  return {Node{std::move(left), node.first}, Node{std::move(right), middle}};
}

}  // namespace earmark::learn
