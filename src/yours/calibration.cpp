#include "yours/calibration.hpp"

#include "learn/stages.hpp"

namespace earmark::yours {
namespace {

constexpr float softness = 0.4f;     // of the smooth maximum, shared out among the columns
constexpr float least_mass = 1e-7f;  // keeps the logarithm finite
constexpr float least_sharpness = 0.1f;
constexpr float greatest_sharpness = 8;
constexpr int search_steps = 12;
constexpr float first_step = 0.5f;  // in the logarithm of the sharpness
constexpr float shrinkage = 0.6f;   // of a step that went uphill
constexpr Index most_rows = 3000;   // plenty for fitting two parameters

/// The logarithm of a smooth max(score, 0), with one more column for none of the labels.
Matrix log_masses(const MatrixView& scores) {
  Matrix masses(scores.rows(), scores.cols() + 1);
  masses.leftCols(scores.cols()) = scores;
  masses.rightCols(1) = 1 - scores.rowwise().sum().array();
  const float bend = softness / static_cast<float>(masses.cols());
  masses = (masses.array() + (masses.array().square() + bend * bend).sqrt()).max(least_mass).log();
  return masses;
}

}  // namespace

Matrix sharpened(const MatrixView& scores, float sharpness) {
  return learn::probabilities_of(sharpness * log_masses(scores), true).leftCols(scores.cols());
}

Calibration calibrate(const Matrix& scores, const Matrix& targets, const Vector& weights,
                      SharpnessPrior prior, std::span<const float> error_rates) {
  const Index stride = scores.rows() / most_rows + 1;
  Indices rows;
  for (Index i = 0; i < scores.rows(); i += stride) {
    if (weights[i] > 0) rows.push_back(i);
  }
  Calibration best{.sharpness = prior.median, .error_rate = error_rates.front()};
  if (rows.empty()) return best;

  const Matrix masses = log_masses(Matrix(scores(rows, Eigen::all)));
  Matrix truth(masses.rows(), masses.cols());
  truth.leftCols(targets.cols()) = targets(rows, Eigen::all);
  truth.rightCols(1) = 1 - truth.leftCols(targets.cols()).rowwise().sum().array();
  const Vector counts = weights(rows);
  const auto labels = static_cast<float>(truth.cols());

  // The negative log posterior, at the best of the error rates. It also keeps `best` up to date.
  float least_loss = INFINITY;
  const auto loss_at = [&](float log_sharpness) {
    const float sharpness = std::exp(log_sharpness);
    const Matrix probabilities = learn::probabilities_of(sharpness * masses, true);
    const Vector right = probabilities.cwiseProduct(truth).rowwise().sum().transpose();
    const float z_score = (log_sharpness - std::log(prior.median)) / prior.spread;
    float least_here = INFINITY;
    for (const float rate : error_rates) {
      const Vector logs = ((1 - rate) * right.array() + rate / labels).log();
      const float loss = z_score * z_score / 2 - counts.dot(logs);
      least_here = std::min(least_here, loss);
      if (loss >= least_loss) continue;
      least_loss = loss;
      best = {.sharpness = sharpness, .error_rate = rate};
    }
    return least_here;
  };

  // A pattern search: go on while the loss falls, and else turn back with a shorter step.
  float at = std::log(prior.median);
  float loss = loss_at(at);
  float step = first_step;
  for (int i = 0; i < search_steps; ++i) {
    const float next = std::clamp(at + step, std::log(least_sharpness), std::log(greatest_sharpness));
    if (const float next_loss = loss_at(next); next_loss < loss) {
      at = next;
      loss = next_loss;
    } else {
      step *= -shrinkage;
    }
  }
  return best;
}

}  // namespace earmark::yours
