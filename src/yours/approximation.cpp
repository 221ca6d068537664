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
constexpr float linear_scale = 0.5f;  // of the points beside the Nyström map, which has about unit length

/// The rows of a fold, in parts that are small enough to copy.
std::vector<Indices> chunks_of(const Lessons& lessons, std::size_t fold) {
  std::vector<Indices> chunks;
  for (Index row = 0; row < std::ssize(lessons.groups); ++row) {
    if (lessons.groups[row] % fold_count != fold) continue;
    if (chunks.empty() || std::ssize(chunks.back()) == chunk_rows) chunks.emplace_back();
    chunks.back().push_back(row);
  }
  return chunks;
}

}  // namespace

Approximation::Approximation(const Lessons& sample)
    : landmarks_(
          sample.points(Random(0).sample(first_indices(sample.points.rows()), most_landmarks), Eigen::all)) {
  Matrix covariance = kernel(landmarks_, landmarks_);
  covariance.diagonal().array() += 1e-3f;  // as some points repeat others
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

void Approximation::add(const Lessons& lessons) {
  parallel_for(fold_count, [&](std::size_t fold) {
    for (const auto& rows : chunks_of(lessons, fold)) {
      const Vector roots = lessons.noise(rows).cwiseInverse().cwiseSqrt();
      const Matrix inputs = roots.asDiagonal() * inputs_of(lessons.points(rows, Eigen::all));
      const Matrix residuals = lessons.targets(rows, Eigen::all) - lessons.starts(rows, Eigen::all);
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

Fit Approximation::fit(const Lessons& tested) const {
  // Each landmark stands for many examples.
  Fit fit{
      .regression = {.support = landmarks_, .radii = Vector::Constant(landmarks_.rows(), greatest_radius)},
      .held_out = tested.starts};
  parallel_for(fold_count + 1, [&](std::size_t fold) {
    const Matrix weights = weights_without(fold);
    if (fold == fold_count) {  // none is left out
      fit.regression.linear_weights = linear_scale * weights.topRows(landmarks_.cols());
      fit.regression.kernel_weights = product(whitening_, weights.bottomRows(landmarks_.rows()));
    }
    for (const auto& rows : chunks_of(tested, fold)) {
      fit.held_out(rows, Eigen::all) += product(inputs_of(tested.points(rows, Eigen::all)), weights);
    }
  });
  fit.prequential = fit.held_out;
  return fit;
}

Fit fit_approximately(const Lessons& lessons) {
  Approximation approximation(lessons);
  approximation.add(lessons);
  return approximation.fit(lessons);
}

}  // namespace earmark::yours
