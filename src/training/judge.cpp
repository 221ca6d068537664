#include "training/judge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "evaluate/label_map.hpp"
#include "evaluate/metrics.hpp"
#include "features/meanings.hpp"
#include "training/recipe.hpp"

namespace earmark::training {

evaluation::Division divided(const Dataset& data, const Protocol& protocol) {
  return evaluation::divide(protocol, data.examples, data.labels, data.truth, data.known_groups);
}

model::Definition outline_of(const Dataset& data, const features::Joined& set) {
  const bool exclusive = data.truth.exclusive();
  return {.features = set.name(),
          .features_version = set.version(),
          .labels = data.labels,
          .exclusive = exclusive,
          .threshold = usual_threshold(exclusive)};
}

Judge::Judge(const Dataset& data, const features::Joined& set, const evaluation::Division& division)
    : data_(data),
      set_(set),
      table_(data.tables.at(set.name())),
      result_{.features = set.name(),
              .protocol = division.words + "; " + data.grouping,
              .notes = data.notes,
              .failures = data.failures,
              .labels = data.labels,
              .exclusive = data.truth.exclusive(),
              .cue_entries = data.cue_entries},
      was_tested_(data.examples.size()) {
  std::ranges::copy(division.notes, std::back_inserter(result_.notes));
  if (table_.rows() > table_.examples()) result_.protocol += "; a track's windows stay together";
}

void Judge::add_recipe(const Recipe& recipe, const learn::Method& method, std::span<const learn::Fit> fits) {
  const auto& learner = *method.learner;
  result_.learner = learner.name;
  result_.name = name_of(recipe, set_, learner);
  result_.recipe = describe(set_, method, fits);
  result_.pca = recipe.pca;
  result_.depth = recipe.depth;
  result_.setting = recipe.setting;
  if (table_.rows() > learner.most_rows)
    result_.notes.push_back(
        fmt::format("{} learns from a sample of at most {} rows.", learner.name, learner.most_rows));
}

void Judge::add_repeat(const learn::Method& method, const evaluation::Repeat& repeat,
                       const evaluation::FoldScores& scores) {
  const auto outline = outline_of(data_, set_);
  const auto outcome = evaluation::decide_in_folds(outline, table_, data_.truth, repeat.folds, scores);
  const auto answers = add_answers(outline, first_indices(std::ssize(data_.labels)), outcome);
  for (int i = 0; i < std::ssize(repeat.folds); ++i) {
    const auto& [train, test] = repeat.folds[i];
    const auto& fit = scores.fits[i];
    for (const Index place : learn::places_in(outcome.tested, test))
      answers[place].fold = static_cast<int>(result_.folds.size());
    result_.folds.push_back({.seed = repeat.seed,
                             .number = i + 1,
                             .trained = static_cast<int>(train.size()),
                             .tested = static_cast<int>(test.size()),
                             .depth = depth_of(set_, method, fit)});
    if (!method.learner->setting_name.empty()) result_.folds.back().setting = fit.setting;
    if (method.select) result_.selections.emplace_back();
    for (const auto& [column, accuracy] : fit.selection)
      result_.selections.back().push_back({.name = set_.column_name(static_cast<int>(column)),
                                           .accuracy = accuracy,
                                           .column = static_cast<int>(column)});
  }
}

void Judge::add_model(const Model& model) {
  result_.learner = printable(model.name());
  result_.name = result_.learner;
  result_.recipe = "the model " + result_.learner;
  const auto& definition = model.definition();
  const Indices places = evaluation::map_labels(definition, result_.labels);
  note_unknown_labels(model, places);
  add_answers(definition, places,
              {.tested = first_indices(table_.examples()), .predictions = predict(definition, table_)});
}

void Judge::explore(learn::Spaces& spaces) {
  evaluation::explore(result_, set_, spaces, data_.truth, first_tested_);
}

Evaluation Judge::finish() && {
  result_.examples = std::ranges::count(was_tested_, true);
  evaluation::add_figures(result_);
  if (set_.medium() == features::Medium::midi) explain_midi_features();
  return std::move(result_);
}

std::span<Answer> Judge::add_answers(const model::Definition& model, const Indices& places,
                                     const evaluation::Outcome& outcome) {
  if (result_.answers.empty()) first_tested_ = outcome.tested;
  for (std::size_t i = 0; i < outcome.tested.size(); ++i) {
    const Index example = outcome.tested[i];
    auto answer = evaluation::answer_of(outcome.predictions[i], model, places, std::ssize(result_.labels));
    answer.path = data_.examples[example].path;
    answer.group = data_.truth.groups[example];
    for (int label = 0; label < data_.truth.targets.cols(); ++label) {
      if (data_.truth.targets(example, label) > 0) answer.truth.push_back(label);
    }
    result_.answers.push_back(std::move(answer));
    was_tested_[example] = true;
  }
  return std::span(result_.answers).last(outcome.tested.size());
}

void Judge::explain_midi_features() {
  const auto for_each_feature = [&](auto visit) {
    std::ranges::for_each(result_.feature_figures, visit);
    for (auto& path : result_.selections) std::ranges::for_each(path, visit);
  };
  std::set<int> columns;
  for_each_feature([&](const auto& feature) { columns.insert(feature.column); });

  // For each column, the piece that has the most of it. A piece has one row.
  std::set<std::string> files;
  const Matrix values = table_.pick({columns.begin(), columns.end()});
  for (Index column = 0, example = 0; column < values.cols(); ++column) {
    values.col(column).maxCoeff(&example);
    files.insert(data_.examples[example].path);
  }
  const auto meanings = features::meanings_of(set_, columns, files);
  for_each_feature([&](auto& feature) { feature.meaning = meanings.at(feature.column); });
}

void Judge::note_unknown_labels(const Model& model, const Indices& places) {
  std::vector<std::string> unknown;
  for (Index label = 0; label < std::ssize(data_.labels); ++label) {
    if (std::ranges::count(places, label) == 0) unknown.push_back(data_.labels[label]);
  }
  if (unknown.size() == data_.labels.size()) {
    throw Error(fmt::format("the model has none of the examples' labels; its own are {}",
                            fmt::join(model.labels(), ", ")));
  }
  if (unknown.empty()) return;
  result_.notes.push_back(
      fmt::format("The model has no label for {}; those count as wrong.", fmt::join(unknown, ", ")));
}

}  // namespace earmark::training
