#include "learn/learners.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "earmark/error.hpp"
#include "learn/table.hpp"

namespace earmark::learn {
namespace {

/// -|x - mean|², less the |x|² that all labels share. It is the plain mean, as in the paper.
Stages fit_centroid(const Problem& problem, float) {
  const Matrix means =
      column_products(problem.x, problem.y).array().rowwise() / problem.y.colwise().sum().array();
  return {Linear{2 * means, -means.colwise().squaredNorm()}};
}

Stages fit_knn(const Problem& problem, float k) {
  const Matrix votes = problem.weights.asDiagonal() * problem.y;
  return {Neighbours{problem.x, votes, std::clamp<Index>(std::lround(k), 1, problem.x.rows())}};
}

Stages fit_plain_bayes(const Problem& problem, float) {
  return {fit_bayes(problem, first_indices(problem.x.rows()))};
}

}  // namespace

const Learner& learner(std::string_view name) {
  constexpr Index any = std::numeric_limits<Index>::max();
  static const Learner learners[] = {
      {"ridge-rbf", fit_ridge_rbf, "lambda", {0.3f}, most_kernel_rows},
      {"logistic", fit_logistic, "C", {10, 1, 100}},
      {"ridge", fit_ridge, "lambda", {0.2f, 0.02f, 2}},
      {"bayes", fit_plain_bayes, "", {0}, any, true},
      {"svm-linear", fit_svm_linear, "C", {1, 0.1f, 10}, 20'000},
      {"svm-poly", fit_svm_poly, "C", {1, 0.1f, 10}, most_kernel_rows},
      {"svm-rbf", fit_svm_rbf, "C", {3, 1, 10}, most_kernel_rows},
      {"knn", fit_knn, "k", {9, 1, 3, 21}, 20'000},
      {"tree", fit_tree, "alpha", {0.003f, 0.001f, 0.01f, 0.03f}, 20'000, true},
      {"nbtree", fit_nbtree, "", {0}, 20'000, true},
      {"mlp", fit_mlp, "C", {10}},
      {"centroid", fit_centroid, "", {0}}};
  std::vector<std::string_view> names;
  for (const auto& known : learners) {
    if (known.name == name) return known;
    names.push_back(known.name);
  }
  throw Error(fmt::format("no learner is named \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

}  // namespace earmark::learn
