#include "word/outrank.hpp"

#include <algorithm>
#include <numeric>

#include "earmark/examples.hpp"
#include "model/definition.hpp"

namespace earmark::word {
namespace {

std::optional<std::size_t> place_of(const std::string& label, const Model& model) {
  const auto& labels = model.labels();
  auto found = std::ranges::find(labels, label);
  if (found == labels.end()) found = std::ranges::find(labels, label_key(label), label_key);
  if (found == labels.end()) return {};
  return found - labels.begin();
}

bool is_ruled_out(const std::string& label, const Model& model, const Saying& saying) {
  if (saying.is_not.empty()) return false;
  const auto place = place_of(label, model);
  if (!place) return has_label(saying.is_not, label);
  const auto head = model::family_of(model.definition(), static_cast<Index>(*place));
  return has_label(saying.is_not, label) || has_label(saying.is_not, model.labels()[head]);
}

Prediction as_said(const Model& model, const Saying& saying) {
  Prediction answer{.scores = std::vector<float>(model.labels().size()), .said = true};
  if (model.gives_number()) {
    if (!saying.is.empty()) answer.number = tempo_in(saying.is[0]);
    answer.sure = answer.number.has_value();
    answer.confidence = answer.sure ? 1 : 0;
    return answer;
  }
  for (const auto& label : saying.is) {
    const auto place = place_of(label, model);
    answer.labels.push_back({.label = place ? model.labels()[*place] : label, .confidence = 1});
    if (place) answer.scores[*place] = 1;
  }
  if (!answer.labels.empty()) answer.best = answer.labels[0];
  return answer;
}

/// The next best label does not become sure by this: a model that was wrong once may well be wrong again.
void take_out(Prediction& answer, const Model& model, const Saying& saying) {
  const auto& labels = model.labels();
  auto& scores = answer.scores;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (is_ruled_out(labels[i], model, saying)) scores[i] = 0;
  }
  const float rest = std::accumulate(scores.begin(), scores.end(), 0.f);
  if (model.definition().exclusive && rest > 0) {
    for (auto& score : scores) score /= rest;
  }
  const auto is_wrong = [&](const Guess& guess) { return is_ruled_out(guess.label, model, saying); };
  if (std::erase_if(answer.labels, is_wrong) > 0) answer.said = answer.labels.empty();
  if (!is_wrong(answer.best)) return;
  const auto best = std::ranges::max_element(scores);
  answer.best = rest > 0 ? Guess{.label = labels[best - scores.begin()], .confidence = *best} : Guess();
}

}  // namespace

void outrank(std::optional<Prediction>& answer, const Model& model, const Saying& saying, Part part) {
  if (saying.settles()) {
    answer = as_said(model, saying);
  } else if (saying.empty() || !answer) {
    return;
  } else if (!model.gives_number()) {
    take_out(*answer, model, saying);
  } else if (answer->number && rules_out(saying, part, std::to_string(*answer->number))) {
    answer = as_said(model, saying);
  }
}

bool has_ruled_out_label(const Prediction& answer, const Model& model, const Saying& saying) {
  return std::ranges::any_of(answer.labels,
                             [&](const Guess& guess) { return is_ruled_out(guess.label, model, saying); });
}

}  // namespace earmark::word
