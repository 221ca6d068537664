#include "playlist/filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collection/models.hpp"
#include "earmark/error.hpp"

namespace earmark::playlist {

Filter::Filter(const PlaylistRequest& request, const std::vector<Model>& models)
    : min_score_(request.min_score) {
  using Names = std::vector<std::string>;
  const auto add = [&](const Names& wanted, const Names& unwanted, std::string_view kind,
                       std::span<const Model> among) {
    const auto label = [&](const std::string& name) {
      if (auto found = Label::find(models, among, name)) return *found;
      if (among.empty()) throw Error(fmt::format("the label \"{}\" needs the model that it is from", name));
      throw Error(
          fmt::format("no {} is named \"{}\"; there are {}", kind, name, collection::label_list(among)));
    };
    if (!wanted.empty()) std::ranges::transform(wanted, std::back_inserter(wanted_.emplace_back()), label);
    std::ranges::transform(unwanted, std::back_inserter(unwanted_), label);
  };
  add(request.genres, request.not_genres, "genre", {&models[collection::place_of_model(models, "genre")], 1});
  add(request.moods, request.not_moods, "mood", {&models[collection::place_of_model(models, "mood")], 1});
  add(request.labels, request.not_labels, "label", request.models);
}

std::optional<float> Filter::score(const Label& label, const Answers& answers) const {
  const float score = label.score(answers);
  if (min_score_ ? score >= *min_score_ : label.is_sure(answers)) return score;
  return {};
}

std::optional<float> Filter::score(const Answers& answers) const {
  if (std::ranges::any_of(unwanted_, [&](const Label& label) { return label.is_likely(answers); })) return {};
  float product = 1;
  for (const auto& choices : wanted_) {
    std::optional<float> best;
    for (const auto& label : choices) best = std::max(best, score(label, answers));
    if (!best) return {};
    product *= *best;
  }
  return product;
}

}  // namespace earmark::playlist
