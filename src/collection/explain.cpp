#include "earmark/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collection/collection.hpp"
#include "earmark/error.hpp"
#include "earmark/examples.hpp"
#include "features/timeline.hpp"
#include "library/analyse.hpp"
#include "tagfile/fields.hpp"

namespace earmark {
namespace {

using collection::Heard;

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
  Trait trait{
      std::string(features::texture::traits[which]), std::string(name), std::string(unit), digits, value,
      {quantile(0.1), quantile(0.5), quantile(0.9)}};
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
             const Heard& track, const Settings& settings) {
  auto label = collection::Label::find(out.models, own_models, like);
  if (!label) label = collection::Label::find(out.models, out.models, like);
  const auto key = label_key(like);
  const auto has_label = [&](const Heard& other) {
    if (label) return label->is_sure(other.predictions);
    return std::ranges::count(tagfile::split_values({&other.song.genre_tag, 1}), key, label_key) > 0;
  };
  const collection::Excludes excludes(settings);
  std::vector<Measures> peers;
  collection::read(label ? out.models : std::vector<Model>(), settings, [&](const Heard& other) {
    if (other.status == Status::ok && other.song.path != track.song.path && has_label(other) &&
        !excludes.match(other.song.path))
      peers.push_back(measures_of(other.values));
  });
  if (!label && peers.empty())
    throw Error(fmt::format("\"{}\" is neither a genre tag in the library nor one of {}", like,
                            collection::label_list(out.models)));
  out.like = label ? label->name() : like;
  out.peers = peers.size();
  if (peers.size() < fewest_peers)
    throw Error(fmt::format(
        "a comparison with {} needs {} other tracks of it, and the library has {}; scan more music first",
        out.like, fewest_peers, peers.size()));

  const auto measures = measures_of(track.values);
  for (std::size_t i = 0; i < measures.size(); ++i) out.traits.push_back(compare(i, measures[i], peers));
  std::ranges::stable_sort(out.traits, std::greater(), [](const Trait& trait) {
    return std::pair(!trait.difference.empty(), std::abs(trait.rank - 0.5f));
  });
}

}  // namespace

Explanation explain(const std::string& path, const std::string& like, const std::vector<Model>& own_models,
                    const Settings& settings) {
  Explanation out{.path = path, .models = collection::audio_models(own_models)};
  for (const auto& model : out.models) {
    if (model.features() != features::musicnn.name)
      throw Error(fmt::format(
          "the model \"{}\" uses {} features, and only musicnn ones can be followed through a track",
          model.name(), model.features()));
  }

  std::vector<Heard> parts;  // the whole track, then its stretches
  const features::FeatureSet* sets[] = {&features::musicnn, &features::timeline};
  library::analyse_paths({path}, sets, settings, [&](library::Result& result) {
    if (result.status != Status::ok)
      throw Error(path + ": " + collection::cause_of(result.status, result.message));
    out.seconds = result.seconds, out.message = result.message;
    parts.push_back({.song = {result.file->real_path}, .values = result.analyses[0].dense});
    const auto& rows = result.analyses[1].dense;
    for (auto row = rows.begin(); row != rows.end(); row += features::timeline.columns) {
      parts.push_back({.values = {row, row + features::musicnn_columns}});
      out.stretches.push_back({row[features::start_column], row[features::end_column]});
    }
  });
  for (const auto& model : out.models) collection::predict(model, parts);
  out.predictions = parts[0].predictions;
  for (std::size_t i = 0; i < out.stretches.size(); ++i) {
    auto& stretch = out.stretches[i];
    stretch.predictions = std::move(parts[i + 1].predictions);
    stretch.is_music = stretch.predictions[collection::genre_model].familiar;
  }
  if (!like.empty()) compare(out, like, own_models, parts[0], settings);
  return out;
}

}  // namespace earmark
