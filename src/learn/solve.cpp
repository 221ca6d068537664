#include "learn/solve.hpp"

#include <Eigen/Cholesky>
#include <deque>
#include <optional>

#include "base/parallel.hpp"
#include "earmark/error.hpp"

namespace earmark::learn {
namespace {

constexpr Index smallest_half = 32;

/// The inverse of the Cholesky factor, by halves, so that nearly all of the work is the dispatched product.
std::optional<Matrix> inverse_factor(const MatrixView& a) {
  const Index size = a.rows();
  const Index half = size / 2;
  const Index rest = size - half;
  if (half < smallest_half) {
    const Eigen::LLT<Eigen::MatrixXf> factor(a);
    if (factor.info() != Eigen::Success) return {};
    return factor.matrixU().solve(Eigen::MatrixXf::Identity(size, size));
  }
  const auto first = inverse_factor(a.topLeftCorner(half, half));
  if (!first) return {};
  const Matrix link = product(a.bottomLeftCorner(rest, half), *first);
  const auto second = inverse_factor(a.bottomRightCorner(rest, rest) - row_products(link, link));
  if (!second) return {};
  Matrix inverse = Matrix::Zero(size, size);
  inverse.topLeftCorner(half, half) = *first;
  inverse.topRightCorner(half, rest) = -product(row_products(*first, link), *second);
  inverse.bottomRightCorner(rest, rest) = *second;
  return inverse;
}

}  // namespace

Matrix normal_matrix(const Matrix& x) {
  constexpr Index strip_rows = 96;
  Matrix normal(x.cols(), x.cols());
  parallel_for((x.cols() + strip_rows - 1) / strip_rows, [&](std::size_t strip) {
    const Index first = static_cast<Index>(strip) * strip_rows;
    const Index rest = x.cols() - first;
    const Index rows = std::min(strip_rows, rest);
    normal.block(first, first, rows, rest) = column_products(x.middleCols(first, rows), x.rightCols(rest));
  });
  normal.triangularView<Eigen::StrictlyLower>() = normal.transpose();
  return normal;
}

Matrix inverse_root(Matrix a) {
  for (const float share : {1e-5f, 1e-4f, 1e-3f, 1e-2f, 1e-1f}) {
    if (auto root = inverse_factor(a); root && root->allFinite()) return std::move(*root);
    a.diagonal().array() += share * a.diagonal().mean() + 1e-12f;
  }
  throw Error("the features are too extreme to learn from");
}

Matrix solve(Matrix a, const Matrix& b) {
  const Matrix root = inverse_root(std::move(a));
  return product(root, product(Matrix(b.transpose()), root).transpose());
}

Vector minimise(const Objective& objective, Vector point, int most_steps, double tolerance) {
  constexpr std::size_t remembered = 10;        // past steps, which stand for the inverse Hessian
  constexpr std::size_t window = 5;             // the steps that must together gain the tolerance
  constexpr double sufficient_decrease = 1e-4;  // Armijo's condition
  constexpr int most_halvings = 12;
  struct Change {
    Vector point, gradient;
    float curvature;
    float weight = 0;
  };
  std::deque<Change> changes;
  Vector gradient(point.size());
  Vector next_gradient(point.size());
  std::vector values{objective(point, gradient)};

  for (int step = 0; step < most_steps; ++step) {
    Vector direction = -gradient;
    for (auto& change : changes) {
      change.weight = change.point.dot(direction) / change.curvature;
      direction -= change.weight * change.gradient;
    }
    direction *= changes.empty() ? 1 / (gradient.norm() + 1e-20f)
                                 : changes[0].curvature / changes[0].gradient.squaredNorm();
    for (auto change = changes.end(); change != changes.begin();) {
      --change;
      direction += (change->weight - change->gradient.dot(direction) / change->curvature) * change->point;
    }

    double value = 0;
    for (int halvings = 0;; ++halvings) {
      value = objective(point + direction, next_gradient);
      if (value < values.back() + sufficient_decrease * gradient.dot(direction)) break;
      if (halvings == most_halvings) return point;  // as low as rounding allows
      direction /= 2;
    }
    point += direction;
    const Vector gradient_change = next_gradient - gradient;
    if (const float curvature = direction.dot(gradient_change); curvature > 1e-20f)
      changes.push_front({.point = direction, .gradient = gradient_change, .curvature = curvature});
    if (changes.size() > remembered) changes.pop_back();
    gradient.swap(next_gradient);
    values.push_back(value);
    if (values.size() > window && values[values.size() - 1 - window] - value < tolerance) break;
  }
  return point;
}

}  // namespace earmark::learn
