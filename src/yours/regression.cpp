#include "yours/regression.hpp"

#include "learn/solve.hpp"
#include "yours/calibration.hpp"

namespace earmark::yours {
namespace {

constexpr float decay = 1.2f;  // of the kernel's logarithm, for each unit of cosine distance

constexpr float greatest_distance = 2;  // between opposite points
constexpr float least_radius = 0.12f;

// What was learnt counts in full within `near` radii of an example, and fades to nothing at `far`.
constexpr float near = 1.3f;
constexpr float far = 2.6f;

/// Each example's distance to its nearest neighbour. So where examples are dense, each speaks for less.
Vector radii_of(Matrix similarities) {
  similarities.diagonal().setConstant(std::exp(-greatest_distance * decay));
  const Vector distances = similarities.rowwise().maxCoeff().transpose().array().log() / -decay;
  return distances.cwiseMax(least_radius).cwiseMin(greatest_radius);
}

/// Calls visit(first, count) for each run of equal keys.
void for_each_group(const std::vector<Hash>& groups, auto visit) {
  for (Index first = 0, end = 0; first < std::ssize(groups); first = end) {
    while (end < std::ssize(groups) && groups[end] == groups[first]) ++end;
    visit(first, end - first);
  }
}

}  // namespace

Matrix kernel(const MatrixView& a, const MatrixView& b) {
  // The points have unit length, so this is the usual radial basis function.
  Matrix values = row_products(a, b);
  values = (decay * (values.array() - 1)).exp();
  return values;
}

Matrix Regression::probabilities(const Matrix& points, const Matrix& priors, float trust) const {
  return probabilities(points, kernel(points, support), priors, trust);
}

Matrix Regression::probabilities(const Matrix& points, const Matrix& similarities, const Matrix& priors,
                                 float trust) const {
  if (support.rows() == 0) return trust * priors;
  Matrix scores = priors + product(similarities, kernel_weights);
  if (linear_weights.size() > 0) scores += product(points, linear_weights);
  scores = sharpened(scores, sharpness);
  const Vector scales = (-decay * radii).cwiseInverse();
  for (Index i = 0; i < scores.rows(); ++i) {
    const float nearest = (similarities.row(i).array().log() * scales.array()).minCoeff();
    const float weight = std::clamp((far - nearest) / (far - near), 0.f, 1.f);
    scores.row(i) = weight * scores.row(i) + (1 - weight) * trust * priors.row(i);
  }
  return scores;
}

Fit fit_exactly(const TrainingSet& data) {
  Fit fit{.regression = {.support = data.points}, .held_out = data.targets, .prequential = data.targets};
  if (data.points.rows() == 0) return fit;
  Matrix covariance = kernel(data.points, data.points);
  fit.regression.radii = radii_of(covariance);
  covariance.diagonal() += data.noise.transpose();
  fit.root = learn::inverse_root(std::move(covariance));
  const Matrix innovations = column_products(fit.root, data.targets - data.priors);
  fit.regression.kernel_weights = product(fit.root, innovations);
  const Matrix& weights = fit.regression.kernel_weights;

  // The held-out and the prequential scores both have closed forms.
  // See Rasmussen and Williams, Gaussian Processes for Machine Learning, 5.4.2.
  const Index size = fit.root.cols();
  for_each_group(data.groups, [&](Index first, Index count) {
    const auto rows = fit.root.block(first, first, count, size - first);  // the root is upper triangular
    auto held_out = fit.held_out.middleRows(first, count);
    if (count == 1) {
      held_out -= weights.row(first) / rows.squaredNorm();
    } else {
      held_out -= learn::solve(row_products(rows, rows), weights.middleRows(first, count));
    }
    Matrix errors = innovations.middleRows(first, count);
    for (Index i = 0; i < count; ++i) {  // forward substitution
      for (Index j = 0; j < i; ++j) errors.row(i) -= rows(j, i) * errors.row(j);
      errors.row(i) /= rows(i, i);
    }
    fit.prequential.middleRows(first, count) -= errors;
  });
  return fit;
}

}  // namespace earmark::yours
