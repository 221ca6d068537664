#include "learn/calibrate.hpp"

#include "learn/solve.hpp"
#include "learn/table.hpp"

namespace earmark::learn {
namespace {

constexpr float unlearnt_log_odds = -50;  // as good as impossible, and still far from overflow
constexpr float lowest_log_slope = -4;    // scores that tell nothing are flattened this much at most
constexpr float highest_log_slope = 8;
constexpr float prior_penalty = 2;       // exclusive labels follow their log priors only on good evidence
constexpr float offset_penalty = 0.01f;  // Platt's offset is nearly free
constexpr int most_steps = 50;
constexpr double tolerance = 1e-6;  // in nats an example

/// 1 where a score comes from a learner that had the label.
Matrix learnt_among(const Matrix& scores) { return (scores.array() > unlearnt_score / 2).cast<float>(); }

/// As if one more example had been wrong, so that a few that all came out right do not mean certainty.
Matrix smoothed(const Matrix& targets, const Matrix& learnt, float examples, bool exclusive) {
  const float share = 2 / (examples + 2);
  const Matrix uniform =
      exclusive ? Matrix(learnt.array().colwise() / learnt.rowwise().sum().array().max(1)) : learnt / 2;
  return (1 - share) * targets.cwiseProduct(learnt) + share * uniform;
}

/// Fits exp(a) score + b offset over some columns, and writes it there. Returns the mean loss.
double fit_columns(const Matrix& all_scores, const Matrix& all_targets, const Indices& columns,
                   const Vector& offsets, bool exclusive, Scale& stage) {
  Matrix scores = all_scores(Eigen::all, columns);
  Matrix targets = all_targets(Eigen::all, columns);
  const Matrix learnt = learnt_among(scores);
  // An example tells nothing if its label was missing from its fold's training.
  const Vector weights =
      (exclusive ? Matrix(learnt.cwiseProduct(targets)) : learnt).rowwise().sum().transpose();
  const float count = weights.sum();
  targets = smoothed(targets, learnt, count, exclusive);

  const Matrix known = scores.cwiseProduct(learnt);
  const float mean = exclusive ? 0 : known.sum() / std::max(count, 1.0f);
  const float squares = (known.array() - mean).cwiseProduct(learnt.array()).square().sum();
  const float spread = std::sqrt(squares / (learnt.sum() + 1)) + 1e-12f;
  scores = (known.array() - mean) / spread * learnt.array();
  const Matrix floors = (1 - learnt.array()) * unlearnt_log_odds;

  const float penalty = exclusive ? prior_penalty : offset_penalty;
  const auto loss = [&](const Vector& point, Vector& gradient) {
    const float slope = std::exp(std::min(point[0], highest_log_slope));
    const float b = point[1];
    Matrix odds = (slope * scores + floors).rowwise() + b * offsets;
    const double value = cross_entropy(odds, targets, weights, exclusive) + penalty * b * b / 2;
    gradient[0] = slope * odds.cwiseProduct(scores).sum();
    gradient[1] = odds.colwise().sum().dot(offsets) + penalty * b;
    gradient /= count + 1;
    return value / (count + 1);
  };
  const Vector best = minimise(loss, Vector::Zero(2), most_steps, tolerance);
  const float slope = std::exp(std::clamp(best[0], lowest_log_slope, highest_log_slope)) / spread;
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
    odds = odds.array().max(lowest_exponent).exp();
  } else {
    losses = odds.array().max(0) - odds.array() * targets.array() +
             (-odds.array().abs()).max(lowest_exponent).exp().log1p();
    odds = probabilities_of(std::move(odds), false);
  }
  odds = weights.asDiagonal() * (odds - targets);
  return losses.rowwise().sum().cast<double>().dot(weights.transpose().cast<double>());
}

Calibration calibrate(const Matrix& scores, const Matrix& targets, bool exclusive) {
  const Index labels = scores.cols();
  Calibration result{.stage = {.scale = Vector(labels), .shift = Vector(labels)}, .loss = 0};
  if (exclusive) {
    const Vector log_priors = (targets.colwise().sum().array() + 1).log();
    result.loss = fit_columns(scores, targets, first_indices(labels), log_priors.array() - log_priors.mean(),
                              true, result.stage);
    return result;
  }
  for (Index label = 0; label < labels; ++label) {
    result.loss += fit_columns(scores, targets, {label}, Vector::Ones(1), false, result.stage);
  }
  return result;
}

}  // namespace earmark::learn
