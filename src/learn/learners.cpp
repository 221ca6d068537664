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
  constexpr Index most_slow_rows = 20'000;  // for learners whose time grows faster than the rows
  static const Learner learners[] = {
      {.name = "ridge-rbf",
       .fit = fit_ridge_rbf,
       .setting_name = "lambda",
       .settings = {0.3f},
       .most_rows = most_kernel_rows},
      {.name = "logistic", .fit = fit_logistic, .setting_name = "C", .settings = {10, 1, 100}},
      {.name = "ridge", .fit = fit_ridge, .setting_name = "lambda", .settings = {0.2f, 0.02f, 2}},
      {.name = "bayes", .fit = fit_plain_bayes, .settings = {0}, .needs_axes = true},
      {.name = "svm-linear",
       .fit = fit_svm_linear,
       .setting_name = "C",
       .settings = {1, 0.1f, 10},
       .most_rows = most_slow_rows},
      {.name = "svm-poly",
       .fit = fit_svm_poly,
       .setting_name = "C",
       .settings = {1, 0.1f, 10},
       .most_rows = most_kernel_rows},
      {.name = "svm-rbf",
       .fit = fit_svm_rbf,
       .setting_name = "C",
       .settings = {3, 1, 10},
       .most_rows = most_kernel_rows},
      {.name = "knn",
       .fit = fit_knn,
       .setting_name = "k",
       .settings = {9, 1, 3, 21},
       .most_rows = most_slow_rows},
      {.name = "tree",
       .fit = fit_tree,
       .setting_name = "alpha",
       .settings = {0.003f, 0.001f, 0.01f, 0.03f},
       .most_rows = most_slow_rows,
       .needs_axes = true},
      {.name = "nbtree", .fit = fit_nbtree, .settings = {0}, .most_rows = most_slow_rows, .needs_axes = true},
      {.name = "mlp", .fit = fit_mlp, .setting_name = "C", .settings = {10}},
      {.name = "centroid", .fit = fit_centroid, .settings = {0}}};
  std::vector<std::string_view> names;
  for (const auto& known : learners) {
    if (known.name == name) return known;
    names.push_back(known.name);
  }
  throw Error(fmt::format("no learner is named \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

}  // namespace earmark::learn
