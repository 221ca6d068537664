#include <gtest/gtest.h>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "yours/approximation.hpp"
#include "yours/calibration.hpp"
#include "yours/regression.hpp"

namespace earmark::yours {
namespace {

constexpr Index labels = 3;

/// Points about a centre for each label, in groups of one to four.
TrainingSet some_data(Index rows, std::uint64_t seed) {
  Random random(seed);
  const Matrix centres = random.uniform_matrix(labels, 20);
  TrainingSet data{.points = random.uniform_matrix(rows, 20),
                   .priors = 0.1f * random.uniform_matrix(rows, labels).cwiseAbs(),
                   .targets = Matrix::Zero(rows, labels),
                   .noise = Vector(rows)};
  Hash group = 1;
  for (Index i = 0; i < rows; ++i) {
    data.points.row(i) = (data.points.row(i) + centres.row(i % labels)).normalized();
    data.targets(i, i % labels) = 1;
    data.noise[i] = 0.1f + random.uniform();
    if (i % 4 == 0 || random.uniform() < 0.3f) ++group;
    data.groups.push_back(group);
  }
  return data;
}

/// The scores of one row, from a fit of just the rows that are wanted.
Vector scores_from(const TrainingSet& all, Index row, auto is_wanted) {
  Indices rows = first_indices(all.points.rows());
  std::erase_if(rows, [&](Index i) { return !is_wanted(all.groups[i]); });
  if (rows.empty()) return all.priors.row(row);
  const auto fit = fit_exactly({.points = all.points(rows, Eigen::all),
                                .priors = all.priors(rows, Eigen::all),
                                .targets = all.targets(rows, Eigen::all),
                                .noise = all.noise(rows),
                                .groups = std::vector<Hash>(rows.size())});
  const auto& regression = fit.regression;
  return all.priors.row(row) +
         product(kernel(all.points.row(row), regression.support), regression.kernel_weights);
}

TEST(Yours, HeldOutScoresAreThoseOfAFitWithoutTheGroup) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const auto data = some_data(24, seed);
    const auto fit = fit_exactly(data);
    for (Index row = 0; row < data.points.rows(); ++row) {
      const Hash own = data.groups[row];
      const Vector others = scores_from(data, row, [&](Hash group) { return group != own; });
      const Vector earlier = scores_from(data, row, [&](Hash group) { return group < own; });
      EXPECT_LT((fit.held_out.row(row) - others).norm(), 1e-3) << row;
      EXPECT_LT((fit.prequential.row(row) - earlier).norm(), 1e-3) << row;
    }
  }
}

TEST(Yours, TheApproximateFitIsCloseToTheExactOne) {
  const auto data = some_data(300, 0);
  const auto exact = fit_exactly(data);
  const auto approximate = fit_approximately(data);
  EXPECT_LT((approximate.held_out - exact.held_out).cwiseAbs().mean(), 0.03);
  const auto probabilities = [&](const Fit& fit) {
    return fit.regression.probabilities(data.points, data.priors, 1);
  };
  EXPECT_LT((probabilities(approximate) - probabilities(exact)).cwiseAbs().mean(), 0.03);
}

TEST(Yours, CalibrationFindsTheSharpnessThatMadeTheLabels) {
  constexpr Index rows = 1000;
  constexpr float no_errors[] = {1e-4f};
  Random random(1);
  const Matrix scores = random.uniform_matrix(rows, labels).cwiseAbs() / 2;
  for (const float sharpness : {0.5f, 1.f, 3.f}) {
    const Matrix probabilities = sharpened(scores, sharpness);
    Matrix targets = Matrix::Zero(rows, labels);
    for (Index row = 0; row < rows; ++row) {
      float left = random.uniform();
      for (Index label = 0; label < labels && left >= 0; ++label) {
        left -= probabilities(row, label);
        targets(row, label) = left < 0 ? 1 : 0;
      }
    }
    const auto found = calibrate(scores, targets, Vector::Ones(rows), {.median = 1.6f}, no_errors);
    EXPECT_NEAR(found.sharpness / sharpness, 1, 0.25);
  }
}

}  // namespace
}  // namespace earmark::yours
