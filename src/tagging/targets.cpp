#include "tagging/targets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/joined.hpp"
#include "model/definition.hpp"
#include "os/files.hpp"
#include "tagfile/tempo_key.hpp"
#include "tagging/measures.hpp"

namespace earmark::tagging {
namespace {

bool hears_audio(const Model& model) {
  return features::Joined(model.features()).medium() == features::Medium::audio;
}

/// Of the built-in models, genre and mood are written unasked.
bool is_written(const std::string& name, const TagOptions& options) {
  const bool is_own = std::ranges::count(options.models, name, &Model::name) > 0;
  return is_own || name == "genre" || name == "mood" || options.writes_also(name);
}

void check_models(const TagOptions& options) {
  check_extras(options);
  if (options.min_score && !(*options.min_score > 0 && *options.min_score <= 1)) {
    throw Error("a minimum score must be above 0, and 1 at most");
  }
  for (const auto& model : options.models) {
    if (!hears_audio(model)) {
      throw Error(fmt::format("the model \"{}\" is for MIDI files, which have no tags", model.name()));
    }
  }
  for (const auto& [name, field] : options.fields) {
    if (!is_written(name, options)) throw Error(fmt::format("no model is named \"{}\"", name));
  }
}

std::string field_of(const Model& model, const TagOptions& options) {
  const auto chosen = options.fields.find(model.name());
  const auto* extra = extra_of(model.name(), options);
  const auto checked = [&](std::string_view spelling) {
    auto field = tagfile::label_field(spelling);
    if (field == tagfile::bpm_field && (extra == nullptr || extra->field != field)) {
      throw Error(fmt::format("the field {} is not one for labels", field));
    }
    return field;
  };
  if (chosen != options.fields.end()) return checked(chosen->second);
  if (extra != nullptr) return std::string(extra->field);
  return naming("choose a field for the model", [&] { return checked(model.name()); });
}

/// The built-in Positive and Negative are the vaguest moods, and listeners often disagree with them.
std::vector<std::string> withheld_labels(const Model& model, const TagOptions& options) {
  if (options.all_moods || std::ranges::count(model.labels(), "Positive") == 0) return {};
  const bool is_named = std::ranges::count(options.models, model.name(), &Model::name) > 0;
  if (is_named && model.definition().about != Model::built_in("mood").definition().about) return {};
  return {"Positive", "Negative"};
}

void check_effects(const std::vector<Target>& targets, const std::vector<Model>& models,
                   const TagOptions& options) {
  for (const auto& name : options.only) {
    if (std::ranges::count(targets, field_meant_by(name, options), &Target::field) == 0) {
      throw Error(fmt::format("no model writes the field {}", name));
    }
  }
  if (options.by_album && std::ranges::none_of(targets, &Target::by_album)) {
    throw Error("albums can agree only on a genre, and no genre is to be written");
  }
  const auto has_more_moods = [&](const Target& target) {
    return !withheld_labels(models[target.model], {.models = options.models}).empty();
  };
  if (options.all_moods && std::ranges::none_of(targets, has_more_moods)) {
    throw Error("all moods are asked for, but the built-in moods are not to be written");
  }
}

}  // namespace

std::vector<Target> targets_of(const std::vector<Model>& models, const TagOptions& options) {
  check_models(options);
  const auto first_own = models.size() - options.models.size();
  std::vector<Target> targets;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const auto& model = models[i];
    if (!hears_audio(model) || !is_written(model.name(), options)) continue;
    const auto field = field_of(model, options);
    const Target target{.field = field,
                        .model = i,
                        .by_album = options.by_album && (field == "GENRE" || model.name() == "genre"),
                        .in_order = field != "GENRE",
                        .withheld = withheld_labels(model, options)};
    const auto rival = std::ranges::find(targets, field, &Target::field);
    if (rival == targets.end()) {
      targets.push_back(target);
    } else if (rival->model < first_own && i >= first_own) {
      *rival = target;  // the user's own model takes the field from a built-in one
    } else {
      throw Error(fmt::format("two models would write the field {}", field));
    }
  }
  std::erase_if(targets, [&](const Target& target) { return !is_wanted(target.field, options); });
  // With no audio among the files, the scan has no built-in models to hold the options against.
  const auto is_genre = [](const Model& model) { return model.name() == "genre"; };
  if (std::ranges::any_of(models, is_genre)) check_effects(targets, models, options);
  return targets;
}

bool is_wanted(const std::string& field, const TagOptions& options) {
  const auto names_it = [&](const std::string& name) { return field_meant_by(name, options) == field; };
  return options.only.empty() || std::ranges::any_of(options.only, names_it);
}

}  // namespace earmark::tagging
