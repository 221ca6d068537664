#include "collection/label.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "collection/models.hpp"
#include "earmark/examples.hpp"
#include "model/definition.hpp"

namespace earmark::collection {
namespace {

constexpr float even_chance = 0.5f;

}  // namespace

Label::Label(const std::vector<Model>& models, std::size_t model, std::size_t label)
    : model_(model), definition_(&models[model].definition()), members_(models[model].family(label)) {
  for (const auto member : members_) names_.push_back(models[model].labels()[member]);
}

std::optional<Label> Label::find(const std::vector<Model>& models, std::span<const Model> among,
                                 std::string_view name) {
  for (const auto& model : among) {
    const auto& labels = model.labels();
    const auto found = std::ranges::find(labels, label_key(name), label_key);
    if (found != labels.end())
      return Label(models, place_of_model(models, model.name()), found - labels.begin());
  }
  return {};
}

bool Label::includes(const Guess& guess) const { return std::ranges::count(names_, guess.label) > 0; }

float Label::score(const Answers& answers) const {
  const auto& prediction = answers[model_];
  if (!prediction || !prediction->familiar) return 0;
  float sum = 0;
  for (const auto member : members_) sum += prediction->scores[member];
  return sum;
}

bool Label::fits(const Answers& answers) const {
  const auto& prediction = answers[model_];
  if (!prediction) return false;
  return std::ranges::any_of(prediction->labels, [&](const Guess& guess) { return includes(guess); }) ||
         model::ranks_high(*definition_, members_[0], score(answers));
}

bool Label::is_likely(const Answers& answers) const {
  const auto& prediction = answers[model_];
  const bool is_best =
      definition_->exclusive && prediction && prediction->familiar && includes(prediction->best);
  return is_best || fits(answers) || score(answers) > even_chance;
}

std::vector<std::string> fitting_labels(const std::vector<Model>& models, std::string_view name,
                                        const Answers& answers) {
  std::vector<std::string> labels;
  const auto* answer = answers.find(name);
  if (answer == nullptr || !answer->familiar) return labels;
  for (const auto& guess : answer->labels) labels.push_back(guess.label);
  const auto& model = models[place_of_model(models, name)].definition();
  for (std::size_t i = 0; i < answer->scores.size(); ++i) {
    if (model::ranks_high(model, i, answer->scores[i])) labels.push_back(model.labels[i]);
  }
  return labels;
}

std::string label_list(std::span<const Model> models) {
  std::vector<std::string> labels;
  for (const auto& model : models) std::ranges::copy(model.labels(), std::back_inserter(labels));
  return fmt::to_string(fmt::join(labels, ", "));
}

}  // namespace earmark::collection
