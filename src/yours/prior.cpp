#include "yours/prior.hpp"

#include <algorithm>

#include "earmark/examples.hpp"
#include "model/definition.hpp"
#include "yours/sounds.hpp"

namespace earmark::yours {
namespace {

constexpr float weight_of_unlisted = 0.4f;
constexpr float share_by_last_word = 0.5f;
constexpr float trust_without_list = 0.55f;

/// Built-in genres, and other names for the very same.
constexpr std::pair<std::string_view, std::string_view> synonyms[] = {
    {"Hip-Hop", "Rap"},   {"Hip-Hop", "Hip-Hop/Rap"},    {"Soul", "R&B"},
    {"Soul", "R&B/Soul"}, {"Electronic", "Electronica"}, {"Metal", "Heavy Metal"},
    {"Punk", "Punk Rock"}};

/// The labels that a built-in genre stands for. Empty if nothing is known of it.
std::optional<Indices> places_of(const std::string& genre,
                                 const std::unordered_map<std::string, Index>& by_key,
                                 const word::List& list) {
  const auto* meaning = list.meaning_of(genre);
  auto names = meaning != nullptr ? *meaning : word::Labels{genre};
  for (const auto& [built_in, synonym] : synonyms) {
    if (meaning == nullptr && built_in == genre) names.emplace_back(synonym);
  }
  Indices places;
  for (const auto& name : names) {
    if (const auto found = by_key.find(label_key(name)); found != by_key.end())
      places.push_back(found->second);
  }
  if (meaning == nullptr && places.empty()) return {};
  return places;
}

}  // namespace

Prior Prior::of(const word::Labels& labels, const word::List& list, const Model& model) {
  std::unordered_map<std::string, Index> by_key;
  for (Index i = 0; i < std::ssize(labels); ++i) by_key.emplace(label_key(labels[i]), i);

  const auto& genres = model.labels();
  Prior prior{.shares = Matrix::Zero(std::ssize(genres), std::ssize(labels))};
  for (Index i = 0; i < std::ssize(genres); ++i) {
    auto places = places_of(genres[i], by_key, list);
    // A list with Rock and no Metal calls metal Rock.
    if (!places && !list.empty()) places = places_of(genres[family_of(model.definition(), i)], by_key, list);
    if (!places) continue;
    for (const Index place : *places) prior.shares(i, place) += 1.f / static_cast<float>(places->size());
  }
  // Genres off the list count for less, unless they may belong to a label that the model does not know.
  const bool knows_all = (prior.shares.colwise().sum().array() > 0).all();
  if (!list.empty() && knows_all) prior.weight_of_others = weight_of_unlisted;
  if (list.empty()) prior.trust = trust_without_list;
  return prior;
}

Prior Prior::by_last_word(const word::Labels& labels, const word::List& list, const Model& model) {
  auto prior = of(labels, list, model);
  for (Index i = 0; i < std::ssize(labels); ++i) {
    if (prior.shares.col(i).sum() > 0) continue;
    const auto last_word = labels[i].substr(labels[i].rfind(' ') + 1);
    const auto genre = std::ranges::find(model.labels(), label_key(last_word), label_key);
    if (genre != model.labels().end()) prior.shares(genre - model.labels().begin(), i) = share_by_last_word;
  }
  for (auto row : prior.shares.rowwise()) row /= std::max(row.sum(), 1.f);
  return prior;
}

Matrix Prior::apply(const MatrixView& sounds) const {
  Matrix guesses = product(genre_scores(sounds), shares);
  for (auto row : guesses.rowwise()) {
    const float named = row.sum();
    row /= named + weight_of_others * (1 - named);
  }
  return guesses;
}

}  // namespace earmark::yours
