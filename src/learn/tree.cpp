#include <algorithm>
#include <array>

#include "learn/learners.hpp"
#include "learn/splits.hpp"
#include "learn/table.hpp"

namespace earmark::learn {
namespace {

constexpr int deepest = 40;
constexpr float spare_share = 0.01f;  // for each label in a leaf, which bounds its log

void add_node(Tree& tree, Index column, float threshold) {
  tree.columns.push_back(column);
  tree.thresholds.push_back(threshold);
  tree.links.push_back(std::ssize(tree.leaves));
}

/// CART, pruned by cost and complexity. Returns the cost of the branch: its impurity, and `leaf_cost` a leaf.
double grow(const Problem& problem, Splitter& splitter, const Splitter::Node& branch,
            const Vector& parent_shares, double leaf_cost, int depth, Tree& tree) {
  const Indices& rows = branch.rows;
  const Vector sums = label_weights(problem, rows);
  const float total = problem.weights(rows).sum();
  const Vector shares = (sums + parent_shares) / (total + 1);  // so that no label is impossible
  const double impurity = sums.sum() - sums.squaredNorm() / total;
  const std::size_t node = tree.columns.size();
  const std::size_t leaves = tree.leaves.size();

  const auto splits =
      impurity > leaf_cost && depth < deepest ? splitter.best_splits(branch, 1) : std::vector<Split>();
  if (!splits.empty()) {
    const auto [left, right] = splitter.divide(branch, splits[0]);
    add_node(tree, splits[0].column, splits[0].threshold);
    double cost = grow(problem, splitter, left, shares, leaf_cost, depth + 1, tree);
    tree.links[node] = std::ssize(tree.columns);
    cost += grow(problem, splitter, right, shares, leaf_cost, depth + 1, tree);
    if (cost < impurity + leaf_cost) return cost;
    tree.columns.resize(node);
    tree.links.resize(node);
    tree.thresholds.resize(node);
    tree.leaves.resize(leaves);
  }
  add_node(tree, -1, 0);
  tree.leaves.push_back({.constants = (shares.array() + spare_share).log()});
  return impurity + leaf_cost;
}

/// The weight of the rows that naive Bayes gets wrong, in five folds.
double bayes_errors(const Problem& problem, const Indices& rows, const Bayes& parent) {
  constexpr std::size_t folds = 5;
  constexpr std::size_t most_run = 30;  // runs keep the windows of one track together
  const std::size_t run = std::clamp<std::size_t>(rows.size() / (10 * folds), 1, most_run);
  double errors = 0;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::array<Indices, 2> sides;
    for (std::size_t i = 0; i < rows.size(); ++i) sides[i / run % folds == fold].push_back(rows[i]);
    const auto& [train, test] = sides;
    const Matrix scores = fit_bayes(problem, train, &parent).apply(problem.x(test, Eigen::all));
    for (Index i = 0, best = 0; i < scores.rows(); ++i) {
      scores.row(i).maxCoeff(&best);
      errors += problem.weights[test[i]] * (1 - problem.y(test[i], best));
    }
  }
  return errors;
}

/// Kohavi's NBTree: a split must have 30 rows a side, and cut naive Bayes's errors by a twentieth.
void grow_bayes(const Problem& problem, Splitter& splitter, const Splitter::Node& branch, const Bayes& parent,
                int depth, Tree& tree) {
  constexpr std::size_t fewest_rows = 30;
  constexpr std::size_t most_tried = 12;
  constexpr double most_errors_left = 0.95;
  const Indices& rows = branch.rows;
  const Bayes own = fit_bayes(problem, rows, &parent);
  auto splits = depth < deepest ? splitter.best_splits(branch, fewest_rows) : std::vector<Split>();
  splits.resize(std::min(splits.size(), most_tried));

  Split best;
  double least = splits.empty() ? 0 : most_errors_left * bayes_errors(problem, rows, parent);
  for (const auto& split : splits) {
    const auto [left, right] = divided(problem, rows, split);
    const double errors = bayes_errors(problem, left, parent) + bayes_errors(problem, right, parent);
    if (errors < least) {
      least = errors;
      best = split;
    }
  }
  const std::size_t node = tree.columns.size();
  add_node(tree, best.column, best.threshold);
  if (best.column < 0) return tree.leaves.push_back(own);
  const auto [left, right] = splitter.divide(branch, best);
  grow_bayes(problem, splitter, left, own, depth + 1, tree);
  tree.links[node] = std::ssize(tree.columns);
  grow_bayes(problem, splitter, right, own, depth + 1, tree);
}

}  // namespace

Stages fit_tree(const Problem& problem, float alpha) {
  Tree tree;
  Splitter splitter(problem);
  const auto root = splitter.root();
  const float total = problem.weights.sum();
  grow(problem, splitter, root, label_weights(problem, root.rows) / total, alpha * total, 0, tree);
  return {tree};
}

Stages fit_nbtree(const Problem& problem, float) {
  Tree tree;
  Splitter splitter(problem);
  const auto root = splitter.root();
  grow_bayes(problem, splitter, root, fit_bayes(problem, root.rows), 0, tree);
  return {tree};
}

}  // namespace earmark::learn
