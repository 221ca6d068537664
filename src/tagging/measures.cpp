#include "tagging/measures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "model/definition.hpp"
#include "tagfile/tempo_key.hpp"
#include "word/saying.hpp"

namespace earmark {
namespace {

using tagfile::Container;
using tagfile::Values;
using tagging::Extra;

constexpr Extra extras[] = {{.name = "bpm", .model = "tempo", .field = tagfile::bpm_field},
                            {.name = "key", .model = "key", .field = tagfile::key_field},
                            {.name = "energy", .model = "energy", .field = tagfile::energy_field},
                            {.name = "style", .model = "style", .field = "STYLE"}};

constexpr std::string_view key_style_names[] = {"standard", "camelot", "open"};  // in KeyStyle's order
constexpr double energy_levels = 10;

const Extra& extra_named(const std::string& name) {
  const auto key = folded(name);
  for (const auto& extra : extras) {
    if (key == extra.name || key == extra.model) return extra;
  }
  throw Error(fmt::format("Earmark can also write bpm, key, energy and style, but not \"{}\"", name));
}

/// ID3's TBPM, MP4's tmpo and WMA's WM/BeatsPerMinute are whole numbers. The other tags take decimals.
bool takes_decimals(Container container) {
  using enum Container;
  constexpr Container with_free_text[] = {flac, vorbis, opus, speex, ogg_flac, ape};
  return std::ranges::count(with_free_text, container) > 0;
}

/// With no final zeros, which a spreadsheet would drop from a plan.
std::string bpm_text(double bpm, bool decimals) {
  const double scale = decimals ? 100 : 1;
  return fmt::format("{}", std::round(bpm * scale) / scale);
}

/// A tempo of Earmark's or the person's, as this kind of file takes it.
std::string bpm_for(Container container, const std::string& text) {
  const auto bpm = word::tempo_in(text);
  if (!bpm) throw Error(fmt::format("\"{}\" is not a tempo, such as 128 or 127.5", text));
  return bpm_text(*bpm, takes_decimals(container));
}

/// The tempo and those of its halves and doubles that are in the range, the nearest first.
std::vector<double> multiples_in(const NumberRange& range, double bpm) {
  std::vector<double> multiples = {bpm, bpm * 2, bpm / 2, bpm * 4, bpm / 4};
  std::erase_if(multiples, [&](double multiple) { return !has_tempo(range, multiple); });
  return multiples;
}

Values tempo_values(const Prediction& prediction, const Model& model, const TagOptions& options) {
  if (!prediction.number) return {};
  double bpm = *prediction.number;
  bool is_sure = prediction.sure || prediction.said;
  if (options.bpm_range && !prediction.said) {
    const auto multiples = multiples_in(*options.bpm_range, bpm);
    if (!multiples.empty()) bpm = multiples[0];
    // The range may settle the only doubt, which is between half and double time.
    if (multiples.size() == 1 && prediction.best.confidence >= model.definition().threshold) is_sure = true;
  }
  if (!is_sure) return {};
  const auto text = bpm_text(bpm, true);
  return word::tempo_in(text) ? Values{text} : Values{};
}

/// In a field such as COMMENT a bare number would say nothing, so it is "Energy 7", as from Mixed In Key.
Values energy_values(const Prediction& prediction, const std::string& field) {
  if (!prediction.number) return {};
  const double level = std::clamp(std::floor(energy_levels * *prediction.number) + 1, 1.0, energy_levels);
  return {fmt::format("{}{}", field.starts_with("ENERGY") ? "" : "Energy ", level)};
}

}  // namespace

KeyStyle parse_key_style(std::string_view name) {
  const auto* found = std::ranges::find(key_style_names, name);
  if (found == std::end(key_style_names)) {
    throw Error(fmt::format("a key is written as standard, camelot or open, not \"{}\"", name));
  }
  return static_cast<KeyStyle>(found - std::begin(key_style_names));
}

bool TagOptions::writes_also(std::string_view model) const {
  return tagging::extra_of(model, *this) != nullptr;
}

const Extra* tagging::extra_of(std::string_view model, const TagOptions& options) {
  for (const auto& name : options.also) {
    if (const auto& extra = extra_named(name); extra.model == model) return &extra;
  }
  return nullptr;
}

std::string tagging::field_meant_by(const std::string& name, const TagOptions& options) {
  const auto* extra = extra_of(folded(name), options);
  const bool has_usual_field = extra != nullptr && !options.fields.contains(std::string(extra->model));
  return has_usual_field ? std::string(extra->field) : tagfile::label_field(name);
}

void tagging::check_extras(const TagOptions& options) {
  for (const auto& name : options.also) extra_named(name);
  if (options.key_style != KeyStyle::standard && !options.writes_also("key")) {
    throw Error("a style of key is given, but no key is to be written");
  }
  if (options.bpm_range && !options.writes_also("tempo")) {
    throw Error("a range of tempo is given, but no BPM is to be written");
  }
}

Values tagging::extra_choices(const TagOptions& options) {
  Values choices;
  for (const auto& name : options.also) choices.push_back(fmt::format("also {}", extra_named(name).name));
  if (options.key_style != KeyStyle::standard) {
    choices.push_back(fmt::format("key style {}", key_style_names[static_cast<int>(options.key_style)]));
  }
  if (const auto& range = options.bpm_range) {
    choices.push_back(fmt::format("bpm range {}-{}", range->least, range->most));
  }
  return choices;
}

Values tagging::sure_values(const Prediction& prediction, const Model& model, const std::string& field,
                            const TagOptions& options) {
  const auto is_extra = [&](const char* name) { return model.name() == name && options.writes_also(name); };
  if (is_extra("tempo")) return tempo_values(prediction, model, options);
  if (is_extra("energy") && model.gives_number()) return energy_values(prediction, field);
  Values labels;
  for (const auto& guess : prediction.labels) labels.push_back(guess.label);
  if (!is_extra("key") || labels.empty()) return labels;
  const auto key = Key::parse(labels[0]);
  return {key ? key->name(options.key_style) : labels[0]};
}

void tagging::suit_suggestions(FieldValues& suggested, FieldValues& present, const tagfile::Tags& tags,
                               Container container, TagMode mode) {
  for (const auto* field : {tagfile::bpm_field, tagfile::key_field, tagfile::energy_field}) {
    const auto found = suggested.find(field);
    if (found == suggested.end() || found->second.empty()) continue;
    auto& values = found->second;
    if (found->first == tagfile::bpm_field) {
      values = {bpm_for(container, values[0])};
    }
    for (const auto& name : tagfile::filled_other_names(field, tags)) {
      if (mode != TagMode::replace) {
        values.clear();
      } else if (suggested.emplace(name, values).second) {
        present[name] = tags.values(name);
      }
    }
  }
}

void tagging::suit_changes(FileChange& file, Container container) {
  for (auto& change : file.fields) {
    if (change.after.empty()) continue;
    const auto text = tagfile::joined(change.after);
    if (change.field == tagfile::bpm_field) {
      change.after = {bpm_for(container, text)};
    }
    if (change.field != tagfile::key_field || Key::parse(text)) continue;
    const auto suggested = file.suggested.find(change.field);
    if (suggested == file.suggested.end() || suggested->second != change.after) {
      throw Error(fmt::format("\"{}\" is not a key, such as Am, 8A or 1m", text));
    }
  }
}

}  // namespace earmark
