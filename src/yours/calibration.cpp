#include "yours/calibration.hpp"

#include "learn/stages.hpp"

namespace earmark::yours {
namespace {

constexpr float softness = 0.4f;  // twice what scores of 0 come to, all together
constexpr float least_sharpness = 0.1f;
constexpr float greatest_sharpness = 8;
constexpr int search_steps = 12;
constexpr Index most_rows = 3000;  // enough for two numbers

/// The logarithm of a smooth max(score, 0), with one more column for none of the labels.
Matrix log_masses(const MatrixView& scores) {
  Matrix masses(scores.rows(), scores.cols() + 1);
  masses.leftCols(scores.cols()) = scores;
  masses.rightCols(1) = 1 - scores.rowwise().sum().array();
  const float bend = softness / static_cast<float>(masses.cols());
  masses = (masses.array() + (masses.array().square() + bend * bend).sqrt()).max(1e-7f).log();
  return masses;
}

}  // namespace

Matrix sharpened(const MatrixView& scores, float sharpness) {
  return learn::probabilities_of(sharpness * log_masses(scores), true).leftCols(scores.cols());
}

Calibration calibrate(const Matrix& scores, const Matrix& targets, const Vector& weights, Belief belief,
                      std::span<const float> error_rates) {
  const Index stride = scores.rows() / most_rows + 1;
  Indices rows;
  for (Index i = 0; i < scores.rows(); i += stride) {
    if (weights[i] > 0) rows.push_back(i);
  }
  Calibration best{.sharpness = belief.sharpness, .error_rate = error_rates.front()};
  if (rows.empty()) return best;

  const Matrix masses = log_masses(Matrix(scores(rows, Eigen::all)));
  Matrix truth(masses.rows(), masses.cols());
  truth.leftCols(targets.cols()) = targets(rows, Eigen::all);
  truth.rightCols(1) = 1 - truth.leftCols(targets.cols()).rowwise().sum().array();
  const Vector counts = weights(rows);
  const auto labels = static_cast<float>(truth.cols());

  float least_loss = INFINITY;
  const auto loss_at = [&](float log_sharpness) {
    const float sharpness = std::exp(log_sharpness);
    const Matrix probabilities = learn::probabilities_of(sharpness * masses, true);
    const Vector right = probabilities.cwiseProduct(truth).rowwise().sum().transpose();
    const float surprise = (log_sharpness - std::log(belief.sharpness)) / belief.spread;
    float least_here = INFINITY;
    for (const float rate : error_rates) {
      const Vector logs = ((1 - rate) * right.array() + rate / labels).log();
      const float loss = surprise * surprise / 2 - counts.dot(logs);
      least_here = std::min(least_here, loss);
      if (loss >= least_loss) continue;
      least_loss = loss;
      best = {.sharpness = sharpness, .error_rate = rate};
    }
    return least_here;
  };

  // A pattern search: step downhill, and else halve the step.
  float at = std::log(belief.sharpness);
  float loss = loss_at(at);
  float step = 0.5f;
  for (int i = 0; i < search_steps; ++i) {
    const float next = std::clamp(at + step, std::log(least_sharpness), std::log(greatest_sharpness));
    if (const float next_loss = loss_at(next); next_loss < loss) {
      at = next;
      loss = next_loss;
    } else {
      step *= -0.6f;
    }
  }
  return best;
}

}  // namespace earmark::yours
