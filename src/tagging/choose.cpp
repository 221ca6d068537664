#include <fmt/format.h>

#include <algorithm>

#include "earmark/examples.hpp"
#include "earmark/scan.hpp"
#include "earmark/tag.hpp"
#include "features/feature_set.hpp"
#include "model/definition.hpp"
#include "tagging/album.hpp"
#include "tagging/change.hpp"
#include "tagging/mapping.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;
using tagging::Values;

/// A field to write, and the index of the model that fills it.
struct Target {
  std::string field;
  std::size_t model = 0;
};

/// What is known of a file before its changes are chosen. Both lists go by target.
struct Heard {
  std::vector<Values> labels, present;
  tagging::AlbumTrack names;
};

/// The user's own models come last, and so take a field from a built-in one.
std::vector<Target> targets_of(const std::vector<Model>& models, const TagOptions& options) {
  for (const auto& [name, field] : options.fields) {
    const bool known =
        std::ranges::count(models, name, &Model::name) > 0 || name == "genre" || name == "mood";
    if (!known) throw Error(fmt::format("no model is named \"{}\"", name));
  }
  std::vector<Target> targets;
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (features::feature_set(models[i].features()).medium() != features::Medium::audio) continue;
    const auto chosen = options.fields.find(models[i].name());
    const auto field =
        chosen != options.fields.end()
            ? tagging::label_field(chosen->second)
            : naming("choose a field with --field", [&] { return tagging::label_field(models[i].name()); });
    const auto rival = std::ranges::find(targets, field, &Target::field);
    if (rival == targets.end()) {
      targets.push_back({field, i});
    } else if (rival->model + options.models.size() < models.size()) {
      rival->model = i;
    } else {
      throw Error(fmt::format("two models would write the field {}", field));
    }
  }
  for (const auto& name : options.only) {
    if (!targets.empty() && std::ranges::count(targets, tagging::label_field(name), &Target::field) == 0) {
      throw Error(fmt::format("no model writes the field {}", name));
    }
  }
  std::erase_if(targets, [&](const Target& target) {
    return !options.only.empty() && std::ranges::count(options.only, target.field, tagging::label_field) == 0;
  });
  return targets;
}

void agree_by_album(std::span<Heard> heard, std::size_t target, const model::Definition& model) {
  std::map<std::string, std::string> families;
  for (Index i = 0; i < std::ssize(model.labels); ++i)
    families[model.labels[i]] = model.labels[model::family_of(model, i)];
  std::vector<tagging::AlbumTrack> tracks;
  for (auto& one : heard) {
    auto& track = tracks.emplace_back(std::move(one.names));
    if (!one.labels.empty() && !one.labels[target].empty()) track.genre = one.labels[target][0];
  }
  tagging::agree_by_album(tracks, families);
  for (std::size_t i = 0; i < heard.size(); ++i) {
    if (tracks[i].genre.empty()) continue;
    auto& labels = heard[i].labels[target];
    if (labels.empty() || labels[0] != tracks[i].genre) labels = {tracks[i].genre};
  }
}

Values merged(Values present, const Values& labels, TagMode mode) {
  if (labels.empty() || (mode == TagMode::fill && !present.empty())) return present;
  if (mode == TagMode::replace) return labels;
  for (const auto& label : labels) {
    if (std::ranges::count(present, label_key(label), label_key) == 0) present.push_back(label);
  }
  return present;
}

}  // namespace

Plan plan_tags(const std::vector<fs::path>& paths, const TagOptions& options, const Settings& settings) {
  const tagging::Mapping mapping(options.mapping);
  const Scan scan(paths, options.models, settings);
  const auto targets = targets_of(scan.models(), options);
  if (!targets.empty()) mapping.check(scan.models());
  constexpr auto divided = "left alone, as a cue sheet divides it into several tracks";

  Plan plan;
  std::vector<Heard> heard;
  scan.run([&](const Track& track) {
    const bool failed = track.status == Status::error;
    plan.push_back({.path = track.path,
                    .message = failed                ? track.message
                               : track.has_cue_sheet ? divided
                                                     : "",
                    .failed = failed});
    auto& labels = heard.emplace_back().labels;
    for (const auto& target : targets) {
      const auto& prediction = track.predictions[target.model];
      if (!prediction || track.has_cue_sheet) return;
      labels.emplace_back();
      for (const auto& guess : prediction->labels) labels.back().push_back(guess.label);
    }
  });

  tagging::for_each_file(plan, "Reading tags", settings, [&](std::size_t i) {
    auto labels = std::exchange(heard[i].labels, {});  // they count only if the file can be read
    if (labels.empty()) return;
    const tagging::Source file(plan[i].path);
    const auto found = tagging::read(file);
    if (tagging::has_cue_sheet(file, found)) return void(plan[i].message = divided);
    heard[i] = {std::move(labels),
                {},
                {fs::absolute(plan[i].path).parent_path(), found.artist, found.album_artist, found.album,
                 found.compilation}};
    for (const auto& target : targets) heard[i].present.push_back(found.values(target.field));
  });

  for (std::size_t t = 0; t < targets.size(); ++t) {
    const auto& [field, model] = targets[t];
    if (options.by_album && field == "GENRE") agree_by_album(heard, t, scan.models()[model].definition());
    for (std::size_t i = 0; i < plan.size(); ++i) {
      if (heard[i].labels.empty()) continue;
      const auto& before = heard[i].present[t];
      auto after = merged(before, mapping.apply(heard[i].labels[t]), options.mode);
      if (after != before) plan[i].fields.push_back({field, before, std::move(after)});
    }
  }
  return plan;
}

}  // namespace earmark
