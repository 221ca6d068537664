#include "yours/approximation.hpp"

#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "learn/solve.hpp"

namespace earmark::yours {
namespace {

constexpr Index most_landmarks = 256;
constexpr std::size_t fold_count = 6;
constexpr Index chunk_rows = 1024;
constexpr float jitter = 1e-3f;       // keeps the landmarks' covariance invertible where two of them coincide
constexpr float linear_scale = 0.5f;  // of the points beside the Nyström map, which has about unit length

/// The rows of a fold, in parts that are small enough to copy.
std::vector<Indices> rows_of_fold(const TrainingSet& data, std::size_t fold) {
  std::vector<Indices> chunks;
  for (Index row = 0; row < std::ssize(data.groups); ++row) {
    if (data.groups[row] % fold_count != fold) continue;
    if (chunks.empty() || std::ssize(chunks.back()) == chunk_rows) chunks.emplace_back();
    chunks.back().push_back(row);
  }
  return chunks;
}

}  // namespace

Approximation::Approximation(const TrainingSet& sample)
    : landmarks_(
          sample.points(Random(0).sample(first_indices(sample.points.rows()), most_landmarks), Eigen::all)) {
  Matrix covariance = kernel(landmarks_, landmarks_);
  covariance.diagonal().array() += jitter;
  whitening_ = learn::inverse_root(std::move(covariance));
  const Index width = landmarks_.cols() + landmarks_.rows();
  folds_.assign(fold_count, {.normal = Matrix::Zero(width, width),
                             .moments = Matrix::Zero(width, sample.targets.cols())});
}

Matrix Approximation::inputs_of(const Matrix& points) const {
  Matrix inputs(points.rows(), points.cols() + landmarks_.rows());
  inputs << linear_scale * points, product(kernel(points, landmarks_), whitening_);
  return inputs;
}

void Approximation::add(const TrainingSet& data) {
  parallel_for(fold_count, [&](std::size_t fold) {
    for (const auto& rows : rows_of_fold(data, fold)) {
      const Vector roots = data.noise(rows).cwiseInverse().cwiseSqrt();
      const Matrix inputs = roots.asDiagonal() * inputs_of(data.points(rows, Eigen::all));
      const Matrix residuals = data.targets(rows, Eigen::all) - data.priors(rows, Eigen::all);
      folds_[fold].normal += learn::normal_matrix(inputs);
      folds_[fold].moments += column_products(inputs, Matrix(roots.asDiagonal() * residuals));
    }
  });
}

Matrix Approximation::weights_without(std::size_t fold) const {
  const Index width = folds_[0].normal.rows();
  Matrix normal = Matrix::Identity(width, width);
  Matrix moments = Matrix::Zero(width, folds_[0].moments.cols());
  for (std::size_t i = 0; i < fold_count; ++i) {
    if (i == fold) continue;
    normal += folds_[i].normal;
    moments += folds_[i].moments;
  }
  return learn::solve(std::move(normal), moments);
}

Fit Approximation::fit(const TrainingSet& tested) const {
  // Each landmark stands for many examples, and so has the greatest radius.
  Fit fit{
      .regression = {.support = landmarks_, .radii = Vector::Constant(landmarks_.rows(), greatest_radius)},
      .held_out = tested.priors};
  parallel_for(fold_count + 1, [&](std::size_t fold) {
    const Matrix weights = weights_without(fold);
    if (fold == fold_count) {  // there is no such fold, so these weights are from all the rows
      fit.regression.linear_weights = linear_scale * weights.topRows(landmarks_.cols());
      fit.regression.kernel_weights = product(whitening_, weights.bottomRows(landmarks_.rows()));
      return;
    }
    for (const auto& rows : rows_of_fold(tested, fold)) {
      fit.held_out(rows, Eigen::all) += product(inputs_of(tested.points(rows, Eigen::all)), weights);
    }
  });
  fit.prequential = fit.held_out;
  return fit;
}

Fit fit_approximately(const TrainingSet& data) {
  Approximation approximation(data);
  approximation.add(data);
  return approximation.fit(data);
}

}  // namespace earmark::yours
