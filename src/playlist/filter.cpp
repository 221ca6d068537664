#include "playlist/filter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collection/models.hpp"
#include "earmark/error.hpp"

namespace earmark::playlist {

Filter::Filter(const PlaylistRequest& request, const std::vector<Model>& models) : request_(request) {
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
  const auto add_of_model = [&](const Names& wanted, const Names& unwanted, std::string_view name) {
    if (wanted.empty() && unwanted.empty()) return;
    add(wanted, unwanted, name, {&models[collection::place_of_model(models, name)], 1});
  };
  add_of_model(request.genres, request.not_genres, "genre");
  add_of_model(request.moods, request.not_moods, "mood");
  add_of_model(request.styles, {}, "style");
  add(request.labels, request.not_labels, "label", request.models);
  for (const auto& name : request.keys) {
    const auto key = Key::parse(name);
    if (!key) throw Error(fmt::format("\"{}\" is not a key, such as Am, 8A or 1m", name));
    keys_.push_back(*key);
  }
}

bool Filter::has_measures(const Track& track) const {
  const auto mixing = mixing_of(track);
  if (request_.bpm && !(mixing.bpm && has_tempo(*request_.bpm, *mixing.bpm))) return false;
  if (const auto& range = request_.energy;
      range && !(mixing.energy >= range->least && mixing.energy <= range->most)) {
    return false;
  }
  if (keys_.empty()) return true;
  const auto* heard = track.predictions.find("key");
  const bool is_likely =
      request_.min_score && heard != nullptr && heard->best.confidence >= *request_.min_score;
  return (mixing.key_is_sure || is_likely) && std::ranges::count(keys_, mixing.key) > 0;
}

std::optional<float> Filter::score(const Label& label, const Answers& answers) const {
  const float score = label.score(answers);
  if (request_.min_score ? score >= *request_.min_score : label.fits(answers)) return score;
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
