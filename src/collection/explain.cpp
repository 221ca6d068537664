#include "earmark/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collection/jobs.hpp"
#include "collection/label.hpp"
#include "collection/paths.hpp"
#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "earmark/scan.hpp"
#include "features/groove.hpp"
#include "features/timeline.hpp"
#include "library/analyse.hpp"
#include "tagfile/fields.hpp"

namespace earmark {
namespace {

using collection::Analysed;
using collection::Answerer;

constexpr std::size_t fewest_peers = 10;

struct Words {
  std::string_view name, unit;
  float scale;
  int digits;
  std::string_view less, more;
};

/// For each of texture::traits.
constexpr std::array<Words, features::texture::traits.size()> words = {{
    {"brightness", "Hz", 1, 0, "darker", "brighter"},
    {"bass", "%", 100, 0, "lighter in the bass", "heavier in the bass"},
    {"noisiness", "", 1, 3, "purer in tone", "noisier"},
    {"dynamics", "dB", 1, 1, "less dynamic", "more dynamic"},
    {"attack", "", 1, 3, "softer in its attacks", "sharper in its attacks"},
    {"pulse", "", 1, 2, "weaker in its pulse", "stronger in its pulse"},
}};

using Measures = std::array<float, words.size()>;

Measures measures_of(std::span<const float> values) {
  Measures measures;
  for (std::size_t i = 0; i < words.size(); ++i)
    measures[i] = words[i].scale * values[features::first_texture_column + i];
  return measures;
}

Trait compare(std::size_t which, float value, const std::vector<Measures>& peers) {
  std::vector<float> sorted;
  for (const auto& peer : peers) sorted.push_back(peer[which]);
  std::ranges::sort(sorted);
  const auto quantile = [&](double share) {
    const double at = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(at);
    return std::lerp(sorted[below], sorted[below + 1], static_cast<float>(at - static_cast<double>(below)));
  };
  const auto& [name, unit, scale, digits, less, more] = words[which];
  Trait trait{.feature = std::string(features::texture::traits[which]),
              .name = std::string(name),
              .unit = std::string(unit),
              .digits = digits,
              .value = value,
              .usual = {quantile(0.1), quantile(0.5), quantile(0.9)}};
  trait.rank = static_cast<float>(std::ranges::lower_bound(sorted, value) - sorted.begin()) /
               static_cast<float>(sorted.size());

  // A difference too small to show is none.
  const auto shown = [&](float number) { return std::round(number * std::pow(10, trait.digits)); };
  if (shown(value) < shown(trait.usual[0])) trait.difference = less;
  if (shown(value) > shown(trait.usual[2])) trait.difference = more;
  return trait;
}

/// Sets the track beside the others that have the label.
void compare(Explanation& out, const std::string& like, const std::vector<Model>& own_models,
             const collection::Seed& seed, library::Library& library, const Settings& settings) {
  const Answerer answerer(audio_models(own_models), settings, Answerer::Genre::yours);
  const auto& models = answerer.models();
  auto label = collection::Label::find(models, own_models, like);
  if (!label) label = collection::Label::find(models, models, like);
  const auto key = label_key(like);
  const auto has_label = [&](const Track& other) {
    if (label) return label->fits(other.predictions);
    return std::ranges::count(tagfile::split_values({&other.genre_tag, 1}), key, label_key) > 0;
  };
  const collection::Excludes excludes(settings);
  std::vector<Measures> peers;
  collection::read(library, label ? answerer : Answerer({}), settings, [&](const Analysed& other) {
    const auto sound = collection::sound_of(other);
    if (sound.empty() || collection::is_among(other.track, {&seed, 1})) return;
    if (has_label(other.track) && !excludes.match(other.track.path)) peers.push_back(measures_of(sound));
  });
  if (!label && peers.empty())
    throw Error(fmt::format("\"{}\" is neither a genre tag in the library nor one of {}", like,
                            collection::label_list(models)));
  out.like = label ? label->name() : like;
  out.peers = peers.size();
  if (peers.size() < fewest_peers)
    throw Error(fmt::format(
        "a comparison with {} needs {} other tracks of it, and the library has {}; scan more music first",
        out.like, fewest_peers, peers.size()));

  const auto measures = measures_of(collection::sound_of(seed.analysed));
  for (std::size_t i = 0; i < measures.size(); ++i) out.traits.push_back(compare(i, measures[i], peers));
  std::ranges::stable_sort(out.traits, std::greater(), [](const Trait& trait) {
    return std::pair(!trait.difference.empty(), std::abs(trait.rank - 0.5f));
  });
}

/// Hears all of the named track. A file that a cue sheet divides is taken whole, unless an entry is named.
collection::Seed hear(const std::string& name, library::Library& library, const Settings& settings) {
  const features::FeatureSet* sets[] = {&features::musicnn, &features::groove, &features::timeline};
  auto files = library::files_named({name}, sets);
  files[0].undivided = files[0].entry == 0;
  collection::Seed seed{.name = name};
  library::analyse(files, sets, library, library::Listing::passing, settings,
                   [&](std::vector<Analysed> run) { seed.analysed = std::move(run[0]); });
  auto& track = seed.analysed.track;
  if (track.status != Status::ok) throw Error(name + ": " + cause_of(track));
  track.path = files[0].real_path;
  return seed;
}

std::vector<Stretch> stretches_of(std::span<const float> timeline, const Answerer& answerer) {
  std::vector<Stretch> stretches;
  std::vector<Analysed> parts;
  for (auto row = timeline.begin(); row != timeline.end(); row += features::timeline.columns) {
    stretches.push_back({.start = row[features::start_column], .end = row[features::end_column]});
    const auto groove = row + features::first_groove_column;
    parts.push_back({.analyses = {features::Analysis{.dense = {row + features::first_musicnn_column, groove}},
                                  features::Analysis{.dense = {groove, groove + features::groove.columns}}}});
  }
  answerer.answer(parts);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    stretches[i].predictions = parts[i].track.predictions.or_blank();
    stretches[i].is_music = parts[i].track.music;
  }
  return stretches;
}

}  // namespace

Explanation explain(const std::string& path, const std::string& like, const std::vector<Model>& own_models,
                    const Settings& settings) {
  const Answerer answerer(audio_models(own_models), settings);
  for (const auto& model : answerer.models()) {
    if (model.features() != features::musicnn.name && model.features() != features::groove.name) {
      throw Error(
          fmt::format("the model \"{}\" uses {} features, and only musicnn and groove ones can be followed "
                      "through a track",
                      model.name(), model.features()));
    }
  }

  library::Library library(settings);
  auto seed = hear(path, library, settings);
  answerer.answer({&seed.analysed, 1});
  const auto& track = seed.analysed.track;
  Explanation out{.path = path,
                  .message = track.message,
                  .seconds = track.seconds,
                  .models = answerer.models(),
                  .predictions = track.predictions.or_blank(),
                  .stretches = stretches_of(seed.analysed.analyses.back().value().dense, answerer),
                  .track = track};
  if (!like.empty()) compare(out, like, own_models, seed, library, settings);
  return out;
}

}  // namespace earmark
