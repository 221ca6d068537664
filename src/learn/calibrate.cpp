#include "learn/calibrate.hpp"

#include "learn/solve.hpp"
#include "learn/table.hpp"

namespace earmark::learn {
namespace {

auto is_learnt(const Matrix& scores) { return scores.array() > unlearnt_score / 2; }

/// Fits exp(a) score + b offset over some columns, and writes it there. Returns the mean loss.
double fit_columns(const Matrix& all_scores, const Matrix& all_targets, const Indices& columns,
                   const Vector& offsets, bool exclusive, Scale& stage) {
  Matrix scores = all_scores(Eigen::all, columns), targets = all_targets(Eigen::all, columns);
  const Matrix learnt = is_learnt(scores).cast<float>();
  // An example tells nothing if its label was missing from its fold's training.
  const Vector weights =
      (exclusive ? Matrix(learnt.cwiseProduct(targets)) : learnt).rowwise().sum().transpose();
  const float count = weights.sum();

  const Matrix known = scores.cwiseProduct(learnt);
  const float mean = exclusive ? 0 : known.sum() / std::max(count, 1.0f);
  const float spread =
      std::sqrt((known.array() - mean).cwiseProduct(learnt.array()).square().sum() / (learnt.sum() + 1)) +
      1e-12f;
  scores = (known.array() - mean) / spread * learnt.array();
  const Matrix penalties = (learnt.array() - 1) * 50;
  // As if one more example had been wrong, so that a few that all came out right do not mean certainty.
  const float doubt = 1 / (count + 2);
  const Matrix even =
      exclusive ? Matrix(learnt.array().colwise() / learnt.rowwise().sum().array().max(1)) : learnt / 2;
  targets = (1 - 2 * doubt) * targets.cwiseProduct(learnt) + 2 * doubt * even;

  const float offset_penalty = exclusive ? 2 : 0.01f;
  const auto loss = [&](const Vector& point, Vector& gradient) {
    const float slope = std::exp(std::min(point[0], 8.0f));
    Matrix odds = (slope * scores + penalties).rowwise() + point[1] * offsets;
    const double value =
        cross_entropy(odds, targets, weights, exclusive) + offset_penalty * point[1] * point[1] / 2;
    gradient << slope * odds.cwiseProduct(scores).sum(),
        odds.colwise().sum().dot(offsets) + offset_penalty * point[1];
    gradient /= count + 1;
    return value / (count + 1);
  };
  const Vector best = minimise(loss, Vector::Zero(2), 50, 1e-6);
  const float slope = std::exp(std::clamp(best[0], -4.0f, 8.0f)) / spread;
  stage.scale(columns).setConstant(slope);
  stage.shift(columns) = (best[1] * offsets).array() - slope * mean;
  Vector unused(2);
  return loss(best, unused);
}

}  // namespace

double cross_entropy(Matrix& odds, const MatrixView& targets, const Vector& weights, bool exclusive) {
  Matrix losses;
  if (exclusive) {
    odds = log_softmax(std::move(odds));
    losses = -targets.cwiseProduct(odds);
    odds = odds.array().max(-60).exp();
  } else {
    losses =
        odds.array().max(0) - odds.array() * targets.array() + (-odds.array().abs().min(60)).exp().log1p();
    odds = probabilities_of(std::move(odds), false);
  }
  odds = weights.asDiagonal() * (odds - targets);
  return losses.rowwise().sum().cast<double>().dot(weights.transpose().cast<double>());
}

Calibration calibrate(const Matrix& scores, const Matrix& targets, bool exclusive) {
  const Index labels = scores.cols();
  Calibration result{{Vector(labels), Vector(labels)}, 0};
  if (exclusive) {
    const Vector commonness = (targets.colwise().sum().array() + 1).log();
    result.loss = fit_columns(scores, targets, first_indices(labels), commonness.array() - commonness.mean(),
                              true, result.stage);
    return result;
  }
  for (Index label = 0; label < labels; ++label) {
    result.loss += fit_columns(scores, targets, {label}, Vector::Ones(1), false, result.stage);
  }
  return result;
}

}  // namespace earmark::learn
