#include "collection/peers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collection/label.hpp"
#include "collection/paths.hpp"
#include "earmark/examples.hpp"
#include "earmark/scan.hpp"
#include "features/musicnn.hpp"
#include "mix/usual.hpp"
#include "tagfile/fields.hpp"

namespace earmark::collection {
namespace {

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

using Measures = Peers::Measures;

Measures measures_of(std::span<const float> values) {
  Measures measures;
  for (std::size_t i = 0; i < words.size(); ++i)
    measures[i] = words[i].scale * values[features::first_texture_column + i];
  return measures;
}

Trait compare(std::size_t which, float value, const std::vector<Measures>& peers) {
  const auto usual = mix::usual_of(peers, [&](const Measures& peer) { return peer[which]; });
  const auto lower = std::ranges::count_if(peers, [&](const Measures& peer) { return peer[which] < value; });
  const auto& [name, unit, scale, digits, less, more] = words[which];
  Trait trait{.feature = std::string(features::texture::traits[which]),
              .name = std::string(name),
              .unit = std::string(unit),
              .digits = digits,
              .value = value,
              .usual = {usual.low, usual.middle, usual.high},
              .rank = static_cast<float>(lower) / static_cast<float>(peers.size())};

  // A difference too small to show is none.
  const auto shown = [&](float number) { return std::round(number * std::pow(10, trait.digits)); };
  if (shown(value) < shown(trait.usual[0])) trait.difference = less;
  if (shown(value) > shown(trait.usual[2])) trait.difference = more;
  return trait;
}

}  // namespace

Peers peers_of(const library::File& file, const std::string& like, const std::vector<Model>& own_models,
               library::Library& library, const Settings& settings) {
  const Answerer answerer(audio_models(own_models), settings, Answerer::Genre::yours);
  const auto& models = answerer.models();
  auto label = Label::find(models, own_models, like);
  if (!label) label = Label::find(models, models, like);
  const auto key = label_key(like);
  const auto has_label = [&](const Track& other) {
    if (label) return label->fits(other.predictions);
    return std::ranges::count(tagfile::split_values({&other.genre_tag, 1}), key, label_key) > 0;
  };

  const Excludes excludes(settings);
  Peers peers{.label = label ? label->name() : like};
  read(library, label ? answerer : Answerer({}), settings, [&](const Analysed& other) {
    const auto& track = other.track;
    const auto sound = sound_of(other);
    if (sound.empty() || (track.path == file.real_path && track.number == file.entry)) return;
    if (!has_label(track) || excludes.match(track.path)) return;
    peers.names.push_back(name_of(track));
    peers.measures.push_back(measures_of(sound));
  });

  if (!label && peers.names.empty()) {
    peers.problem = fmt::format("\"{}\" is not a file, a folder, a genre tag in the library or one of {}",
                                like, label_list(models));
  } else if (peers.names.size() < fewest_peers) {
    peers.problem = fmt::format(
        "a comparison with {} needs {} other tracks of it, and the library has {}; scan more music first",
        peers.label, fewest_peers, peers.names.size());
  }
  return peers;
}

std::vector<Trait> traits_of(const Analysed& track, const Peers& peers) {
  const auto measures = measures_of(sound_of(track));
  std::vector<Trait> traits;
  for (std::size_t i = 0; i < measures.size(); ++i) traits.push_back(compare(i, measures[i], peers.measures));
  std::ranges::stable_sort(traits, std::greater(), [](const Trait& trait) {
    return std::pair(!trait.difference.empty(), std::abs(trait.rank - 0.5f));
  });
  return traits;
}

}  // namespace earmark::collection
