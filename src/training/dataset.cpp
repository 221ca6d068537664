#include "training/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "earmark/features.hpp"
#include "earmark/text.hpp"
#include "features/signature.hpp"
#include "library/analyse.hpp"
#include "neighbours/duplicates.hpp"

namespace earmark {
namespace {

using features::FeatureSet;

constexpr std::size_t most_labels = 1000;

std::vector<std::string> paths_of(const std::vector<Example>& examples) {
  std::vector<std::string> paths(examples.size());
  std::ranges::transform(examples, paths.begin(), &Example::path);
  return paths;
}

void add_labels(Dataset& data) {
  std::map<std::string, std::string> spellings;  // two collections may spell a label differently
  for (auto& example : data.examples) {
    for (auto& label : example.labels)
      label = spellings.try_emplace(label_key(label), printable(label)).first->second;
  }
  if (spellings.size() > most_labels)
    throw Error(fmt::format("the examples have {} labels; the limit is {}", spellings.size(), most_labels));
  for (const auto& [key, label] : spellings) data.labels.push_back(label);
  std::ranges::sort(data.labels);
  data.truth.targets = Matrix::Zero(std::ssize(data.examples), std::ssize(data.labels));
  for (Index i = 0; i < std::ssize(data.examples); ++i) {
    for (const auto& label : data.examples[i].labels)
      data.truth.targets(i, std::ranges::lower_bound(data.labels, label) - data.labels.begin()) = 1;
  }
}

void add_groups(Dataset& data, const std::string& grouped_by, const std::vector<float>& signatures,
                const Settings& settings) {
  const Index count = std::ssize(data.examples);
  neighbours::Partition partition(count);
  std::map<std::string, Index> firsts;
  for (Index i = 0; i < count && grouped_by != "none"; ++i) {
    const auto& name = data.examples[i].group;
    const auto key = grouped_by == "artist" ? artist_key(name) : label_key(name);
    if (!key.empty()) partition.join(firsts.try_emplace(key, i).first->second, i);
  }
  std::vector<std::pair<Index, Index>> pairs;
  run_in_parallel(
      settings, [] { return Progress{"Finding duplicates"}; },
      [&] {
        const auto rows = Matrix::Map(signatures.data(), std::ssize(signatures) / features::signature_size,
                                      features::signature_size);
        if (rows.size() > 0)
          pairs = neighbours::near_pairs(rows, duplicate_distance(data.tables.begin()->first->medium()));
      });
  neighbours::Partition copies(count);
  Index duplicates = 0;
  for (const auto& [a, b] : pairs) duplicates += copies.join(a, b), partition.join(a, b);
  for (Index i = 0; i < count; ++i) data.truth.groups.push_back(partition.first_of(i));

  const auto groups = std::set(data.truth.groups.begin(), data.truth.groups.end()).size();
  const auto names =
      firsts.empty() ? ""
                     : fmt::format("{} ({}) and ", grouped_by.empty() ? "group" : grouped_by, firsts.size());
  data.grouping = fmt::format("grouped by {}near-duplicates ({}) into {} group{}", names, duplicates, groups,
                              groups == 1 ? "" : "s");
  if (grouped_by == "none") data.grouping = "not grouped, so an artist or a duplicate may be on both sides";
  if (grouped_by == "artist" && firsts.empty()) data.grouping += "; no artist or work is known";
}

}  // namespace

const FeatureSet& set_for(const Examples& examples, const std::string& name) {
  return features::feature_set(name.empty() ? default_features(paths_of(examples.items)) : name);
}

Dataset load_dataset(const Examples& examples, std::vector<const FeatureSet*> sets,
                     const Settings& settings) {
  Dataset data{.notes = examples.notes};
  std::vector<Example> labelled;
  std::ranges::copy_if(examples.items, std::back_inserter(labelled),
                       [](const Example& e) { return !e.labels.empty(); });
  if (labelled.empty())
    throw Error(
        "no example has a label: give a subfolder for each label, a CSV, or --from-tags with tags that "
        "Earmark did not write");
  if (const auto left = examples.items.size() - labelled.size(); left > 0)
    data.notes.push_back(fmt::format("Left out for having no label: {}.", left));

  for (const auto* set : sets) {
    if (set->medium() != sets[0]->medium()) throw Error("features for audio and for MIDI cannot be compared");
    data.tables.try_emplace(set, set->columns).first->second.reserve(std::ssize(labelled));
  }
  const bool grouped = examples.grouped_by != "none";
  const auto* usual = &usual_set(sets[0]->medium());
  if (grouped) sets.push_back(usual);
  std::ranges::sort(sets);
  sets.erase(std::unique(sets.begin(), sets.end()), sets.end());

  std::vector<float> signatures;
  std::vector<std::string> unusable;
  library::analyse_paths(paths_of(labelled), sets, settings, [&](library::Analysed& analysed) {
    const auto& result = analysed.track;
    auto example = labelled[analysed.file];
    if (result.number != 0) example.path = name_of(result);
    if (result.status == Status::error) return data.failures.push_back(example.path + ": " + result.message);
    if (result.status != Status::ok) return unusable.push_back(example.path);
    for (std::size_t i = 0; i < sets.size(); ++i) {
      auto& analysis = analysed.analyses[i].value();
      if (grouped && sets[i] == usual)
        std::ranges::copy(features::signature(analysis.dense, analysis.sparse),
                          std::back_inserter(signatures));
      if (data.tables.contains(sets[i]))
        data.tables.at(sets[i]).add(analysis.dense, std::move(analysis.sparse));
    }
    if (example.group.empty() && examples.grouped_by == "artist") example.group = result.artist;
    data.examples.push_back(std::move(example));
  });
  if (!unusable.empty())
    data.notes.push_back(
        fmt::format("Left out as silent or too short: {}, such as {}.", unusable.size(), unusable[0]));
  if (data.examples.empty()) {
    throw Error("no example could be used; " +
                (data.failures.empty() ? "all are silent or too short" : "the first is " + data.failures[0]));
  }
  add_labels(data);
  add_groups(data, examples.grouped_by, signatures, settings);
  return data;
}

}  // namespace earmark
