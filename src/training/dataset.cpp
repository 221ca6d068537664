#include "training/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "earmark/error.hpp"
#include "earmark/features.hpp"
#include "features/signature.hpp"
#include "library/analyse.hpp"
#include "training/groups.hpp"
#include "training/notes.hpp"
#include "training/sound_groups.hpp"
#include "training/spellings.hpp"

namespace earmark::training {
namespace {

using features::Joined;

constexpr std::size_t most_labels = 1000;

std::vector<std::string> paths_of(const std::vector<Example>& examples) {
  std::vector<std::string> paths(examples.size());
  std::ranges::transform(examples, paths.begin(), &Example::path);
  return paths;
}

std::set<std::string> labels_of(const std::vector<Example>& examples) {
  std::set<std::string> labels;
  for (const auto& example : examples) labels.insert(example.labels.begin(), example.labels.end());
  return labels;
}

std::vector<Example> labelled_among(std::vector<Example> examples, std::vector<std::string>& notes) {
  merge_spellings(examples, notes);  // two collections may spell a label differently
  std::vector<std::string> unlabelled;
  for (const auto& example : examples) {
    if (example.labels.empty()) unlabelled.push_back(example.path);
  }
  add_note(notes, "Left out for having no label", unlabelled);
  std::erase_if(examples, [](const Example& example) { return example.labels.empty(); });
  if (examples.empty()) {
    throw Error(
        "no example has a label: give a subfolder for each label or a CSV, or take the labels from tags that "
        "Earmark did not write");
  }
  return examples;
}

/// `given` are the labels from before the unusable examples were left out.
void add_labels(Dataset& data, const std::set<std::string>& given) {
  const auto usable = labels_of(data.examples);
  if (usable.size() > most_labels)
    throw Error(fmt::format("the examples have {} labels; the limit is {}", usable.size(), most_labels));
  std::vector<std::string> lost;
  std::ranges::set_difference(given, usable, std::back_inserter(lost));
  add_note(data.notes, "Labels left out for having no usable example", lost);

  data.labels.assign(usable.begin(), usable.end());
  data.truth.targets = Matrix::Zero(std::ssize(data.examples), std::ssize(data.labels));
  for (Index i = 0; i < std::ssize(data.examples); ++i) {
    for (const auto& label : data.examples[i].labels)
      data.truth.targets(i, std::ranges::lower_bound(data.labels, label) - data.labels.begin()) = 1;
  }
}

/// `usual` is the analysis by the medium's usual set.
void add_clues(Clues& clues, const Track& track, const features::Analysis& usual) {
  clues.album_tags.push_back(track.album);
  clues.images.push_back(track.number != 0 ? track.path : "");
  std::ranges::copy(features::signature(usual.dense, usual.sparse), std::back_inserter(clues.signatures));
  if (clues.medium == features::Medium::audio) add_sound(usual.dense, clues.sounds);
}

}  // namespace

Joined set_for(const Examples& examples, const std::string& name) {
  return Joined(name.empty() ? default_features(paths_of(examples.items)) : name);
}

Dataset load_dataset(const Examples& examples, const std::vector<Joined>& sets, const Settings& settings) {
  Dataset data{.notes = examples.notes};
  auto labelled = labelled_among(examples.items, data.notes);
  const auto given_labels = labels_of(labelled);

  Clues clues{.medium = sets[0].medium()};
  const bool grouped = examples.grouped_by != "none";
  Joined::Sets parts;
  if (grouped) parts.push_back(&usual_set(clues.medium));
  std::vector<std::pair<const Joined*, learn::Table*>> tables;
  for (const auto& set : sets) {
    if (set.medium() != clues.medium) throw Error("features for audio and for MIDI cannot be compared");
    check_settings(set.name(), settings);
    set.add_parts_to(parts);
    const auto [entry, is_new] = data.tables.try_emplace(set.name(), set.columns());
    entry->second.reserve(std::ssize(labelled));
    if (is_new) tables.emplace_back(&set, &entry->second);
  }

  std::vector<std::string> unusable;
  library::analyse_paths(paths_of(labelled), parts, settings, [&](library::Analysed& analysed) {
    const auto& track = analysed.track;
    auto example = labelled[analysed.file];
    if (track.number != 0) {
      example.path = name_of(track);
      data.cue_entries[example.path] = track;
    }
    if (track.status == Status::error) return data.failures.push_back(example.path + ": " + track.message);
    if (track.status != Status::ok) return unusable.push_back(example.path);
    if (grouped) add_clues(clues, track, analysed.analyses[0].value());
    for (const auto& [set, table] : tables) {
      auto values = set->values(parts, analysed.analyses).value();
      table->add(values.dense, std::move(values.sparse));
    }
    if (example.group.empty() && examples.grouped_by == "artist") example.group = track.artist;
    data.examples.push_back(std::move(example));
  });
  add_note(data.notes, "Left out as silent or too short", unusable);
  if (data.examples.empty()) {
    throw Error("no example could be used; " +
                (data.failures.empty() ? "all are silent or too short" : "the first is " + data.failures[0]));
  }
  add_labels(data, given_labels);

  auto grouping = group_examples(data.examples, data.truth.targets, examples.grouped_by, clues, settings);
  data.truth.groups = std::move(grouping.presumed);
  data.known_groups = std::move(grouping.known);
  data.grouping = std::move(grouping.words);
  return data;
}

void need_enough(const Dataset& data) {
  if (data.labels.size() > 1 && data.examples.size() > 1) return;
  if (data.labels.size() > 1)
    throw Error("learning needs at least two examples, and the only usable one is " + data.examples[0].path);
  throw Error(fmt::format("learning needs at least two labels, and the usable examples have only \"{}\"{}",
                          data.labels[0],
                          data.failures.empty() ? "" : "; the first that failed is " + data.failures[0]));
}

Dataset relabelled(const Dataset& data, std::vector<std::string> labels, const Indices& places) {
  Dataset part{.labels = std::move(labels), .grouping = data.grouping};
  Indices kept;
  Indices new_labels;
  for (Index example = 0; example < std::ssize(data.examples); ++example) {
    Index label = 0;
    data.truth.targets.row(example).maxCoeff(&label);
    if (places[label] < 0) continue;
    kept.push_back(example);
    new_labels.push_back(places[label]);
    part.examples.push_back(data.examples[example]);
    part.truth.groups.push_back(data.truth.groups[example]);
    part.known_groups.push_back(data.known_groups[example]);
  }
  part.truth.targets = Matrix::Zero(std::ssize(kept), std::ssize(part.labels));
  for (Index i = 0; i < std::ssize(kept); ++i) part.truth.targets(i, new_labels[i]) = 1;
  for (const auto& [name, table] : data.tables) part.tables.emplace(name, table.subset(kept));
  return part;
}

}  // namespace earmark::training
