#include "learn/learners.hpp"
#include "learn/solve.hpp"

namespace earmark::learn {
namespace {

constexpr float rbf_gamma = 0.3f;

Vector weighted_mean(const Problem& problem, const Matrix& values) {
  return problem.weights * values / problem.weights.sum();
}

}  // namespace

Stages fit_ridge(const Problem& problem, float lambda) {
  const Vector x_mean = weighted_mean(problem, problem.x);
  const Vector y_mean = weighted_mean(problem, problem.y);
  const Vector roots = problem.weights.cwiseSqrt();
  const Matrix x = roots.asDiagonal() * (problem.x.rowwise() - x_mean);
  const Matrix y = roots.asDiagonal() * (problem.y.rowwise() - y_mean);
  Matrix normal = normal_matrix(x);
  normal.diagonal().array() += lambda;
  const Matrix weights = solve(std::move(normal), column_products(x, y));
  return {Linear{weights, y_mean - x_mean * weights}};
}

Stages fit_ridge_rbf(const Problem& problem, float lambda) {
  const Kernel kernel{.support = problem.x, .gamma = rbf_gamma};
  const Vector y_mean = weighted_mean(problem, problem.y);
  Matrix gram = kernel.apply(problem.x);
  gram.diagonal() += lambda * problem.weights.cwiseInverse().transpose();
  return {kernel, Linear{solve(std::move(gram), problem.y.rowwise() - y_mean), y_mean}};
}

}  // namespace earmark::learn
