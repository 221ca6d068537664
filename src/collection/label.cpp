#include "collection/label.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "features/feature_set.hpp"
#include "model/definition.hpp"

namespace earmark::collection {

std::vector<Model> audio_models(const std::vector<Model>& own_models) {
  std::vector<Model> models{Model::built_in("genre"), Model::built_in("mood")};
  for (const auto& model : own_models) {
    if (features::feature_set(model.features()).medium() != features::Medium::audio)
      throw Error(fmt::format("the model \"{}\" is for MIDI, not audio", model.name()));
    if (std::ranges::count(own_models, model.name(), &Model::name) > 1)
      throw Error(fmt::format("two models are named \"{}\"; rename one's file", model.name()));
    const auto same = std::ranges::find(models, model.name(), &Model::name);
    if (same == models.end()) {
      models.push_back(model);
    } else {
      *same = model;
    }
  }
  return models;
}

Label::Label(const std::vector<Model>& models, std::size_t model, std::size_t label)
    : model_(model), exclusive_(models[model].definition().exclusive), members_{label} {
  const auto& definition = models[model].definition();
  for (std::size_t i = 0; i < definition.labels.size(); ++i) {
    if (i != label && std::cmp_equal(family_of(definition, static_cast<Index>(i)), label))
      members_.push_back(i);
  }
  for (const auto member : members_) names_.push_back(definition.labels[member]);
}

std::optional<Label> Label::find(const std::vector<Model>& models, std::span<const Model> among,
                                 std::string_view name) {
  for (const auto& model : among) {
    const auto& labels = model.labels();
    const auto found = std::ranges::find(labels, label_key(name), label_key);
    if (found != labels.end())
      return Label(models, std::ranges::find(models, model.name(), &Model::name) - models.begin(),
                   found - labels.begin());
  }
  return {};
}

float Label::score(std::span<const Prediction> predictions) const {
  const auto& prediction = predictions[model_];
  if (!prediction.familiar || prediction.scores.empty()) return 0;
  float sum = 0;
  for (const auto member : members_) sum += prediction.scores[member];
  return sum;
}

bool Label::is_sure(std::span<const Prediction> predictions) const {
  return std::ranges::any_of(predictions[model_].labels,
                             [&](const Guess& guess) { return std::ranges::count(names_, guess.label) > 0; });
}

bool Label::is_likely(std::span<const Prediction> predictions) const {
  const auto& prediction = predictions[model_];
  const bool best =
      exclusive_ && prediction.familiar && std::ranges::count(names_, prediction.best.label) > 0;
  return best || is_sure(predictions) || score(predictions) > 0.5;
}

std::string label_list(std::span<const Model> models) {
  std::string list;
  for (const auto& model : models) {
    for (const auto& label : model.labels()) list += (list.empty() ? "" : ", ") + label;
  }
  return list;
}

}  // namespace earmark::collection
