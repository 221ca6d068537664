#include <algorithm>

#include "model/candidates.hpp"
#include "model/definition.hpp"

namespace earmark::model {
namespace {

/// The best family, or a member of it that is sure by itself.
Guess best_guess(const Definition& model, const Vector& scores) {
  Vector totals = Vector::Zero(scores.size());
  for (Index i = 0; i < scores.size(); ++i) totals[family_of(model, i)] += scores[i];
  Index family = 0;
  totals.maxCoeff(&family);
  for (Index i = 0; i < scores.size(); ++i) {
    if (i != family && family_of(model, i) == family && scores[i] >= model.threshold)
      return {.label = model.labels[i], .confidence = scores[i]};
  }
  return {.label = model.labels[family], .confidence = totals[family]};
}

}  // namespace

Prediction decide(const Definition& model, const Vector& scores, bool familiar) {
  Prediction prediction{
      .best = best_guess(model, scores), .scores = {scores.begin(), scores.end()}, .familiar = familiar};
  if (!familiar || prediction.best.confidence < model.threshold) return prediction;
  if (model.exclusive) {
    prediction.labels = {prediction.best};
    return prediction;
  }
  for (Index i = 0; i < scores.size(); ++i) {
    if (scores[i] >= model.threshold)
      prediction.labels.push_back({.label = model.labels[i], .confidence = scores[i]});
  }
  std::ranges::stable_sort(prediction.labels, std::greater(), &Guess::confidence);
  return prediction;
}

bool can_name(const Definition& model, std::string_view label) {
  const auto place = std::ranges::find(model.labels, label) - model.labels.begin();
  return place >= std::ssize(model.limits) || model.limits[place].named;
}

bool ranks_high(const Definition& model, std::size_t label, float score) {
  return label < model.limits.size() && !model.limits[label].named &&
         score >= model.limits[label].ranked_from;
}

Index family_of(const Definition& model, Index label) {
  return model.families.empty() ? label : model.families[label];
}

std::vector<bool> pass_gates(const Definition& model, const learn::Table& table) {
  std::vector<bool> passed(table.examples(), true);
  for (const auto* gate : {&model.gate, &model.genre_gate}) {
    if (gate->stages.empty()) continue;
    const Matrix scores = gate->score(table);
    for (Index i = 0; i < scores.rows(); ++i) passed[i] = passed[i] && scores.row(i).maxCoeff() > 0;
  }
  return passed;
}

std::vector<Prediction> predict(const Definition& model, const learn::Table& table) {
  if (table.examples() == 0) return {};
  if (model.candidates.count > 0) return choose_candidates(model, table);
  const Matrix odds = model.scorer.score(table);
  const Matrix scores = learn::probabilities_of(odds.array().isFinite().select(odds, 0), model.exclusive);
  const auto passed = pass_gates(model, table);
  std::vector<Prediction> predictions;
  for (Index i = 0; i < scores.rows(); ++i) {
    const bool familiar = odds.row(i).allFinite() && passed[i];
    if (model.number.empty()) {
      predictions.push_back(decide(model, scores.row(i).head(std::ssize(model.labels)), familiar));
    } else if (familiar) {
      predictions.push_back({.number = odds(i, 0), .confidence = 1, .sure = true});
    } else {
      predictions.push_back({.familiar = false});
    }
  }
  return predictions;
}

}  // namespace earmark::model
