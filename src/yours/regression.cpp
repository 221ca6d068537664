#include "yours/regression.hpp"

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "learn/solve.hpp"
#include "yours/calibration.hpp"

namespace earmark::yours {
namespace {

constexpr float decay = 1.2f;  // of the kernel's logarithm, for each unit of cosine distance

constexpr float least_radius = 0.12f;
constexpr float greatest_radius = 0.3f;
constexpr float near = 1.3f;  // radii from an example, within which what was learnt counts in full
constexpr float far = 2.6f;   // and beyond which it does not count

constexpr Index landmarks = 256;
constexpr Index folds = 6;
constexpr Index chunk_rows = 2048;
constexpr float linear_scale = 0.5f;  // of the points beside the Nyström map, which has about unit length

/// Where the examples are dense, music must be nearer to be like them.
Vector radii_of(Matrix similarities) {
  similarities.diagonal().setConstant(std::exp(-2 * decay));
  const Vector distances = similarities.rowwise().maxCoeff().transpose().array().log() / -decay;
  return distances.cwiseMax(least_radius).cwiseMin(greatest_radius);
}

/// Calls visit(first, count) for each run of equal keys.
void for_each_group(const std::vector<Key>& groups, auto visit) {
  for (Index first = 0, end = 0; first < std::ssize(groups); first = end) {
    while (end < std::ssize(groups) && groups[end] == groups[first]) ++end;
    visit(first, end - first);
  }
}

/// One fold of an approximate fit.
struct Fold {
  std::vector<Indices> chunks;  ///< of its rows
  Matrix normal;
  Matrix moments;
};

std::vector<Fold> folds_of(const std::vector<Key>& groups) {
  std::vector<Fold> all(folds);
  for (Index row = 0; row < std::ssize(groups); ++row) {
    auto& chunks = all[groups[row] % folds].chunks;
    if (chunks.empty() || std::ssize(chunks.back()) == chunk_rows) chunks.emplace_back();
    chunks.back().push_back(row);
  }
  return all;
}

}  // namespace

Matrix kernel(const MatrixView& a, const MatrixView& b) {
  // The points have unit length, so this is the usual radial basis function.
  Matrix values = row_products(a, b);
  values = (decay * (values.array() - 1)).exp();
  return values;
}

Matrix Regression::probabilities(const Matrix& points, const Matrix& starts, float trust) const {
  return probabilities(points, kernel(points, support), starts, trust);
}

Matrix Regression::probabilities(const Matrix& points, const Matrix& similarities, const Matrix& starts,
                                 float trust) const {
  if (support.rows() == 0) return trust * starts;
  Matrix scores = starts + product(similarities, kernel_weights);
  if (linear_weights.size() > 0) scores += product(points, linear_weights);
  scores = sharpened(scores, sharpness);
  const Vector scales = (-decay * radii).cwiseInverse();
  for (Index i = 0; i < scores.rows(); ++i) {
    const float nearest = (similarities.row(i).array().log() * scales.array()).minCoeff();
    const float weight = std::clamp((far - nearest) / (far - near), 0.f, 1.f);
    scores.row(i) = weight * scores.row(i) + (1 - weight) * trust * starts.row(i);
  }
  return scores;
}

Fit fit_exactly(const Lessons& lessons) {
  Fit fit{
      .regression = {.support = lessons.points}, .held_out = lessons.targets, .prequential = lessons.targets};
  if (lessons.points.rows() == 0) return fit;
  Matrix covariance = kernel(lessons.points, lessons.points);
  fit.regression.radii = radii_of(covariance);
  covariance.diagonal() += lessons.noise.transpose();
  fit.root = learn::inverse_root(std::move(covariance));
  const Matrix innovations = column_products(fit.root, lessons.targets - lessons.starts);
  const Matrix& weights = fit.regression.kernel_weights = product(fit.root, innovations);

  // Both have closed forms. See Rasmussen and Williams, Gaussian Processes for Machine Learning, 5.4.2.
  const Index size = fit.root.cols();
  for_each_group(lessons.groups, [&](Index first, Index count) {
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

Fit fit_approximately(const Lessons& lessons) {
  const Matrix& points = lessons.points;
  Fit fit{.held_out = lessons.starts};
  auto& regression = fit.regression;
  regression.support = points(Random(0).sample(first_indices(points.rows()), landmarks), Eigen::all);
  const Index count = regression.support.rows();
  regression.radii = Vector::Constant(count, greatest_radius);  // each stands for many examples
  Matrix covariance = kernel(regression.support, regression.support);
  covariance.diagonal().array() += 1e-3f;  // as some points repeat others
  const Matrix whitening = learn::inverse_root(std::move(covariance));

  const Index width = points.cols() + count;
  Matrix mapped(points.rows(), count);
  const auto inputs_of = [&](const Indices& rows) {
    Matrix inputs(std::ssize(rows), width);
    for (Index i = 0; i < inputs.rows(); ++i)
      inputs.row(i) << linear_scale * points.row(rows[i]), mapped.row(rows[i]);
    return inputs;
  };
  auto all = folds_of(lessons.groups);
  parallel_for(all.size(), [&](std::size_t i) {
    auto& fold = all[i];
    fold.normal = Matrix::Zero(width, width);
    fold.moments = Matrix::Zero(width, lessons.targets.cols());
    for (const auto& rows : fold.chunks) {
      mapped(rows, Eigen::all) =
          product(kernel(Matrix(points(rows, Eigen::all)), regression.support), whitening);
      const Vector roots = lessons.noise(rows).cwiseInverse().cwiseSqrt();
      const Matrix inputs = roots.asDiagonal() * inputs_of(rows);
      const Matrix residuals = lessons.targets(rows, Eigen::all) - lessons.starts(rows, Eigen::all);
      fold.normal += learn::normal_matrix(inputs);
      fold.moments += column_products(inputs, Matrix(roots.asDiagonal() * residuals));
    }
  });

  // The last step leaves no fold out.
  parallel_for(all.size() + 1, [&](std::size_t left_out) {
    Matrix normal = Matrix::Identity(width, width);
    Matrix moments = Matrix::Zero(width, lessons.targets.cols());
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i == left_out) continue;
      normal += all[i].normal;
      moments += all[i].moments;
    }
    const Matrix weights = learn::solve(std::move(normal), moments);
    if (left_out == all.size()) {
      regression.linear_weights = linear_scale * weights.topRows(points.cols());
      regression.kernel_weights = product(whitening, weights.bottomRows(count));
      return;
    }
    for (const auto& rows : all[left_out].chunks)
      fit.held_out(rows, Eigen::all) += product(inputs_of(rows), weights);
  });
  fit.prequential = fit.held_out;
  return fit;
}

}  // namespace earmark::yours
