#include "word/list_guesser.hpp"

#include <algorithm>
#include <numeric>

#include "earmark/examples.hpp"
#include "model/definition.hpp"

namespace earmark::word {

ListGuesser::ListGuesser(const std::vector<Model>& models) {
  const auto found = std::ranges::find(models, "genre", &Model::name);
  if (found != models.end()) genre_ = *found;
}

void ListGuesser::learn(const Store& store) {
  if (!genre_) return;
  genres_ = store.genres();
  is_limited_ = !store.list().empty();
  meanings_.clear();
  for (const auto& label : genre_->labels()) {
    const auto* meaning = store.list().meaning_of(label);
    auto& places = meanings_.emplace_back();
    for (const auto& name : meaning != nullptr ? *meaning : Labels{label}) {
      const auto found = std::ranges::find(genres_, label_key(name), label_key);
      if (found != genres_.end()) places.push_back(found - genres_.begin());
    }
  }
}

std::vector<Prediction> ListGuesser::guess(std::span<const library::Analysed* const> tracks) const {
  std::vector<Prediction> guesses;
  for (const auto* analysed : tracks) {
    auto& guess = guesses.emplace_back(Prediction{.scores = std::vector<float>(genres_.size())});
    const auto* heard = analysed->track.predictions.find("genre");
    guess.familiar = heard != nullptr && heard->familiar;
    if (heard == nullptr || !genre_) continue;
    for (std::size_t i = 0; i < meanings_.size(); ++i) {
      for (const auto place : meanings_[i])
        guess.scores[place] += heard->scores[i] / static_cast<float>(meanings_[i].size());
    }
    const float sum = std::accumulate(guess.scores.begin(), guess.scores.end(), 0.f);
    if (is_limited_ && sum > 0.5f) {
      for (auto& score : guess.scores) score /= sum;
    }
    const auto best = std::ranges::max_element(guess.scores);
    guess.best = {.label = genres_[best - guess.scores.begin()], .confidence = *best};
    if (guess.familiar && *best >= genre_->definition().threshold) guess.labels = {guess.best};
  }
  return guesses;
}

}  // namespace earmark::word
