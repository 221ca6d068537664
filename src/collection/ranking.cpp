#include "earmark/ranking.hpp"

#include <algorithm>
#include <numeric>

#include "base/indices.hpp"
#include "model/definition.hpp"

namespace earmark {
namespace {

/// Among fewer labels, the runners-up are no news.
constexpr std::size_t many_labels = 10;

/// The probability from which the answer is "none". It lies well above the composer model's prior, by which
/// seven files in ten are by composers that it does not know.
constexpr float none_from = 0.8F;

}  // namespace

bool has_none(const Model& model) { return model.definition().has_none; }

float chance_of_none(const Prediction& prediction) {
  if (prediction.scores.empty()) return 0;  // a blank
  return std::max(1 - std::accumulate(prediction.scores.begin(), prediction.scores.end(), 0.0F), 0.0F);
}

bool is_none(const Prediction& prediction, const Model& model) {
  return has_none(model) && chance_of_none(prediction) >= none_from;
}

bool shows_runners_up(const Model& model) { return has_none(model) && model.labels().size() >= many_labels; }

std::vector<Guess> likeliest(const Prediction& prediction, const Model& model, std::size_t count) {
  const auto& scores = prediction.scores;
  auto places = first_indices(std::ssize(scores));
  std::ranges::stable_sort(places, std::greater(), [&](Index place) { return scores[place]; });
  places.resize(std::min(count, places.size()));
  std::vector<Guess> guesses;
  for (const auto place : places)
    guesses.push_back({.label = model.labels()[place], .confidence = scores[place]});
  return guesses;
}

}  // namespace earmark
