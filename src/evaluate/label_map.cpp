#include "evaluate/label_map.hpp"

#include <algorithm>

#include "earmark/examples.hpp"

namespace earmark::evaluation {

Indices map_labels(const model::Definition& model, std::vector<std::string>& labels) {
  const auto place_of = [&](Index label) {
    return std::ranges::find(labels, label_key(model.labels[label]), label_key) - labels.begin();
  };
  const Index given = std::ssize(labels);
  Indices places;
  for (Index label = 0; label < std::ssize(model.labels); ++label) {
    const Index counted = place_of(label) < given ? label : family_of(model, label);
    if (place_of(counted) == std::ssize(labels) && model.exclusive) labels.push_back(model.labels[counted]);
    places.push_back(place_of(counted) < std::ssize(labels) ? place_of(counted) : -1);
  }
  return places;
}

Answer answer_of(const Prediction& prediction, const model::Definition& model, const Indices& places,
                 Index label_count) {
  const auto place_of = [&](const Guess& guess) {
    return static_cast<int>(places[std::ranges::find(model.labels, guess.label) - model.labels.begin()]);
  };
  Answer answer{.scores = std::vector<float>(label_count)};
  for (std::size_t label = 0; label < places.size(); ++label) {
    if (places[label] >= 0) answer.scores[places[label]] += prediction.scores[label];
  }
  for (const auto& guess : prediction.labels) {
    if (place_of(guess) >= 0) answer.given.push_back(place_of(guess));
  }
  answer.sure = !answer.given.empty();
  if (model.exclusive) {
    answer.best = place_of(prediction.best);
    answer.confidence = std::max(prediction.best.confidence, answer.scores[answer.best]);
  } else {  // its own best label may be one that the examples do not use
    answer.confidence = as_vector(answer.scores).maxCoeff(&answer.best);
  }
  return answer;
}

}  // namespace earmark::evaluation
