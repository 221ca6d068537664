#include "learn/learners.hpp"
#include "learn/solve.hpp"

namespace earmark::learn {
namespace {

constexpr float rbf_gamma = 0.3f;
constexpr Index block_rows = 4096;

Vector weighted_mean(const Problem& problem, const Matrix& values) {
  return problem.weights * values / problem.weights.sum();
}

}  // namespace

Stages fit_ridge(const Problem& problem, float lambda) {
  const Vector x_mean = weighted_mean(problem, problem.x);
  const Vector y_mean = weighted_mean(problem, problem.y);
  // In blocks, which stay in the cache, and so that many rows are never copied whole.
  Matrix normal = Matrix::Zero(problem.x.cols(), problem.x.cols());
  Matrix products = Matrix::Zero(problem.x.cols(), problem.y.cols());
  for (Index first = 0; first < problem.x.rows(); first += block_rows) {
    const Index rows = std::min(block_rows, problem.x.rows() - first);
    const Vector roots = problem.weights.segment(first, rows).cwiseSqrt();
    const Matrix x = roots.asDiagonal() * (problem.x.middleRows(first, rows).rowwise() - x_mean);
    const Matrix y = roots.asDiagonal() * (problem.y.middleRows(first, rows).rowwise() - y_mean);
    normal += normal_matrix(x);
    products += column_products(x, y);
  }
  normal.diagonal().array() += lambda;
  const Matrix weights = solve(std::move(normal), products);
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
