#include "tagging/least_score.hpp"

#include <algorithm>

#include "model/definition.hpp"

namespace earmark::tagging {
namespace {

/// The best label or, if only that reaches the score, its family.
std::vector<Guess> one_label(const Prediction& prediction, const Model& model, float least) {
  const auto& labels = model.labels();
  const auto best = std::ranges::find(labels, prediction.best.label);
  if (best == labels.end()) return {};
  if (prediction.best.confidence >= least) return {prediction.best};
  const auto head = static_cast<std::size_t>(model::family_of(model.definition(), best - labels.begin()));
  Guess family{.label = labels[head]};
  for (const auto member : model.family(head)) family.confidence += prediction.scores[member];
  if (family.confidence >= least) return {family};
  return {};
}

std::vector<Guess> all_labels(const Prediction& prediction, const Model& model, float least) {
  std::vector<Guess> guesses;
  for (std::size_t i = 0; i < prediction.scores.size(); ++i) {
    if (prediction.scores[i] >= least && model::can_name(model.definition(), model.labels()[i]))
      guesses.push_back({.label = model.labels()[i], .confidence = prediction.scores[i]});
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::confidence);
  return guesses;
}

}  // namespace

Prediction with_least_score(Prediction prediction, const Model& model, float least) {
  if (prediction.said || !prediction.familiar) return prediction;
  if (model.gives_number()) {
    prediction.sure = prediction.number && prediction.confidence >= least;
  } else if (model.definition().exclusive) {
    prediction.labels = one_label(prediction, model, least);
  } else {
    prediction.labels = all_labels(prediction, model, least);
  }
  return prediction;
}

}  // namespace earmark::tagging
