#include "earmark/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/parallel.hpp"
#include "collection/jobs.hpp"
#include "collection/models.hpp"
#include "collection/paths.hpp"
#include "earmark/error.hpp"
#include "earmark/review.hpp"
#include "earmark/scan.hpp"
#include "features/signature.hpp"
#include "neighbours/duplicates.hpp"
#include "neighbours/map.hpp"

namespace earmark {
namespace {

/// Lists the items whose tags a review doubts.
void add_disagreements(Overview& overview, const Settings& settings, const std::vector<Model>& own_models) {
  const auto has_tag = [](const Overview::Item& item) { return !item.song.genre_tag.empty(); };
  if (std::ranges::none_of(overview.items, has_tag)) return;
  const auto doubts = Review(settings, own_models).doubts();
  std::unordered_map<TrackId, std::size_t> places;
  for (std::size_t i = 0; i < overview.items.size(); ++i) places.emplace(overview.items[i].song.id, i);
  for (const auto& doubt : doubts) {
    for (const auto& track : doubt.tracks) {
      if (!places.contains(track.id)) continue;
      overview.disagreements.push_back(places.at(track.id));
      overview.suggestions.push_back(doubt.guess.label);
    }
  }
}

int place_of(const Guess& guess, const std::vector<std::string>& labels) {
  return static_cast<int>(std::ranges::find(labels, guess.label) - labels.begin());
}

std::vector<std::vector<std::size_t>> duplicates_among(const std::vector<Overview::Item>& items,
                                                       const MatrixView& signatures) {
  std::vector<double> seconds;
  for (const auto& item : items) seconds.push_back(item.song.seconds);
  const Indices firsts =
      neighbours::first_copies(signatures, seconds, features::duplicate_distance(features::Medium::audio));
  std::map<Index, std::vector<std::size_t>> by_first;
  for (Index i = 0; i < signatures.rows(); ++i) {
    if (firsts[i] == i) continue;
    auto& set = by_first[firsts[i]];
    if (set.empty()) set.push_back(firsts[i]);
    set.push_back(i);
  }
  std::vector<std::vector<std::size_t>> sets;
  for (auto& [first, set] : by_first) sets.push_back(std::move(set));
  return sets;
}

/// The page needs no scores, which would take more memory than all the rest.
Overview::Item item_of(Track track, const Overview& overview) {
  Overview::Item item;
  const auto* genre = track.predictions.find("genre");
  if (genre != nullptr && !genre->labels.empty()) {
    item.genre = place_of(genre->labels[0], overview.genres);
    item.confidence = genre->labels[0].confidence;
  }
  if (const auto* moods = track.predictions.find("mood")) {
    for (const auto& mood : moods->labels) item.moods.push_back(place_of(mood, overview.moods));
  }
  for (const auto& model : overview.numbers) {
    const auto* answer = track.predictions.find(model.name());
    const bool is_shown = answer != nullptr && (answer->sure || answer->said);
    item.numbers.push_back(is_shown ? answer->number : std::nullopt);
  }
  track.predictions = {};
  item.song = std::move(track);
  return item;
}

}  // namespace

Overview overview(const Settings& settings, const std::vector<Model>& own_models) {
  for (const auto& model : own_models) {
    if (model.gives_number() || model.name() == "genre" || model.name() == "mood") continue;
    throw Error(fmt::format("the overview has no place for the labels of \"{}\"; name it genre or mood",
                            model.name()));
  }
  auto shown = audio_models(own_models);
  std::erase_if(shown, [](const Model& model) { return model.name() == "style" && !model.gives_number(); });
  const collection::Answerer answerer(std::move(shown), settings, word::Genre::yours);
  const auto& models = answerer.models();
  Overview out{.genres = models[collection::place_of_model(models, "genre")].labels(),
               .moods = models[collection::place_of_model(models, "mood")].labels()};
  std::ranges::copy_if(models, std::back_inserter(out.numbers), &Model::gives_number);
  const collection::Excludes excludes(settings);
  std::vector<float> signatures;
  std::vector<Overview::Failure> midi_failures;
  library::Library library(settings);
  collection::read(library, answerer, settings, [&](collection::Analysed& analysed) {
    auto& track = analysed.track;
    const auto sound = collection::sound_of(analysed);
    if ((track.status == Status::ok && sound.empty()) || excludes.match(track.path)) return;
    if (!collection::is_there(track.path)) {
      ++out.missing;
      return;
    }
    if (track.status != Status::ok) {
      auto& failures = analysed.medium == features::Medium::midi ? midi_failures : out.failures;
      failures.push_back({.path = name_of(track), .status = track.status, .message = cause_of(track)});
      return;
    }

    const Vector signature = features::signature(sound);
    signatures.insert(signatures.end(), signature.begin(), signature.end());
    out.items.emplace_back(item_of(std::move(track), out));
  });
  std::ranges::move(midi_failures, std::back_inserter(out.failures));
  if (out.items.empty() && out.failures.empty() && out.missing == 0) collection::throw_empty(settings);
  add_disagreements(out, settings, own_models);
  if (out.items.empty()) return out;

  const Eigen::Map<const Matrix> rows(signatures.data(), std::ssize(out.items), features::signature_size);
  const auto progress = [&] { return Progress{.task = "Drawing the map", .done = out.items.size()}; };
  run_in_parallel(settings, progress, [&] {
    out.duplicates = duplicates_among(out.items, rows);
    const Matrix points = neighbours::map_of(rows);
    for (Index i = 0; i < points.rows(); ++i) out.items[i].position = {points(i, 0), points(i, 1)};
  });
  return out;
}

}  // namespace earmark
