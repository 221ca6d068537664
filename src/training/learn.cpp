#include "earmark/learn.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "evaluate/experiment.hpp"
#include "evaluate/label_map.hpp"
#include "evaluate/metrics.hpp"
#include "evaluate/protocol.hpp"
#include "model/familiarity.hpp"
#include "model/inputs.hpp"
#include "training/dataset.hpp"
#include "training/notes.hpp"
#include "training/recipe.hpp"

namespace earmark {
namespace {

using evaluation::Division;
using evaluation::Outcome;
using features::Joined;
using training::Dataset;

constexpr int training_folds = 5;

void check(const Protocol& protocol) {
  if (protocol.folds < 2) throw Error("there must be at least 2 folds");
  if (!(protocol.holdout >= 0 && protocol.holdout < 1)) throw Error("the holdout must be between 0 and 1");
  const bool has_folds = protocol.folds != Protocol().folds;
  if (has_folds + (protocol.holdout > 0) + protocol.split + protocol.test.has_value() > 1)
    throw Error("give only one of folds, a holdout, a split and a collection to test on");
}

/// The examples that a protocol draws on. They have a split only if it goes by one, or tests another
/// collection.
Examples gathered(Examples examples, const Protocol& protocol) {
  if (protocol.split) {
    std::vector<std::string> blank;
    for (const auto& example : examples.items) {
      if (example.split.empty()) blank.push_back(example.path);
    }
    training::add_note(examples.notes, "Left out for being on no side of the split", blank);
    std::erase_if(examples.items, [](const Example& example) { return example.split.empty(); });
    return examples;
  }
  for (auto& example : examples.items) example.split = protocol.test ? "train" : "";
  if (protocol.test) {
    for (const auto& example : protocol.test->items) examples.items.emplace_back(example).split = "test";
    std::ranges::copy(protocol.test->notes, std::back_inserter(examples.notes));
  }
  return examples;
}

void need_enough(const Dataset& data) {
  if (data.labels.size() > 1 && data.examples.size() > 1) return;
  if (data.labels.size() > 1)
    throw Error("learning needs at least two examples, and the only usable one is " + data.examples[0].path);
  throw Error(fmt::format("learning needs at least two labels, and the usable examples have only \"{}\"{}",
                          data.labels[0],
                          data.failures.empty() ? "" : "; the first that failed is " + data.failures[0]));
}

Division divided(const Dataset& data, const Protocol& protocol) {
  return evaluation::divide(protocol, data.examples, data.labels, data.truth, data.known_groups);
}

/// All of a model of these examples but its scorer and its gates.
model::Definition outline_of(const Dataset& data, const Joined& set) {
  const bool exclusive = data.truth.exclusive();
  return {.features = set.name(),
          .features_version = set.version(),
          .labels = data.labels,
          .exclusive = exclusive,
          .threshold = training::usual_threshold(exclusive)};
}

Evaluation begun(const Dataset& data, const Joined& set, const Division& division) {
  Evaluation result{.features = set.name(),
                    .protocol = division.words + "; " + data.grouping,
                    .notes = data.notes,
                    .failures = data.failures,
                    .labels = data.labels,
                    .exclusive = data.truth.exclusive()};
  std::ranges::copy(division.notes, std::back_inserter(result.notes));
  if (data.tables.at(set.name()).rows() > std::ssize(data.examples))
    result.protocol += "; a track's windows stay together";
  return result;
}

/// Adds the answers and the figures. `places` are those of the model's labels among the result's.
void finish(Evaluation& result, const Dataset& data, const model::Definition& model, const Indices& places,
            const Outcome& outcome, bool explore) {
  Indices groups;
  for (std::size_t i = 0; i < outcome.tested.size(); ++i) {
    const Index example = outcome.tested[i];
    auto answer = evaluation::answer_of(outcome.predictions[i], model, places, std::ssize(result.labels));
    answer.path = data.examples[example].path;
    for (int label = 0; label < data.truth.targets.cols(); ++label) {
      if (data.truth.targets(example, label) > 0) answer.truth.push_back(label);
    }
    result.answers.push_back(std::move(answer));
    groups.push_back(data.truth.groups[example]);
  }
  evaluation::add_figures(result, groups);
  const auto set = model::inputs_of(model);
  result.cue_entries = data.cue_entries;
  if (explore) evaluation::explore(result, set, data.tables.at(set.name()), data.truth, outcome.tested);
}

/// The figures of a recipe, from what each fold's model would say in a scan.
Evaluation judged(const Dataset& data, const Joined& set, const learn::Method& method,
                  const Division& division, const evaluation::FoldScores& scores, bool explore) {
  const auto& table = data.tables.at(set.name());
  Evaluation result = begun(data, set, division);
  result.learner = method.learner->name;
  result.recipe = training::describe(set, method, scores.fits);
  if (table.rows() > method.learner->most_rows) {
    result.notes.push_back(fmt::format("{} learns from a sample of at most {} rows.", result.learner,
                                       method.learner->most_rows));
  }
  for (const auto& fit : scores.fits) {
    if (method.select) result.selections.emplace_back();
    for (const auto& [column, accuracy] : fit.selection)
      result.selections.back().push_back({set.column_name(static_cast<int>(column)), accuracy});
  }
  const auto outline = outline_of(data, set);
  const auto outcome = evaluation::decide_in_folds(outline, table, data.truth, division.folds, scores);
  finish(result, data, outline, first_indices(std::ssize(data.labels)), outcome, explore);
  return result;
}

Training learn_from(const Dataset& data, const Joined& set, const Recipe& recipe, std::uint64_t seed,
                    std::atomic<std::size_t>& done) {
  const auto& table = data.tables.at(set.name());
  const auto method = training::method_of(recipe, set, table.rows(), seed);
  const Indices all = first_indices(table.examples());
  const learn::Trainer trainer(table, data.truth, method);
  const auto fit = trainer.fit(all);
  ++done;

  // If the labels guided no choice, the folds that calibrated it are a fair test of its accuracy too.
  const bool tested = !method.has_choices() && fit.held_out.size() > 0 && fit.inner_folds > 0;
  const auto division = divided(data, {.folds = tested ? fit.inner_folds : training_folds, .seed = seed});
  const auto scores = tested ? evaluation::FoldScores{.tested = all, .probabilities = fit.held_out}
                             : evaluation::run_folds(trainer, division.folds, done);
  Evaluation result = judged(data, set, method, division, scores, false);
  result.recipe = training::describe(set, method, {&fit, 1});

  auto definition = std::make_shared<model::Definition>(outline_of(data, set));
  definition->about = fmt::format("Trained on {} examples: {}.", all.size(), result.recipe);
  definition->scorer = fit.space->scorer(fit.stages);
  model::add_gates(*definition, table, data.truth, all);
  return {.model = {"model", definition}, .evaluation = std::move(result)};
}

/// The rows that `train` would be given, and would choose its defaults by.
Index rows_for_training(const learn::Table& table, const Protocol& protocol, const Division& division) {
  return protocol.split || protocol.test ? std::ssize(table.rows_of(division.folds[0].train)) : table.rows();
}

void note_unknown_labels(Evaluation& result, const Dataset& data, const Model& model, const Indices& places) {
  std::vector<std::string> unknown;
  for (Index label = 0; label < std::ssize(data.labels); ++label) {
    if (std::ranges::count(places, label) == 0) unknown.push_back(data.labels[label]);
  }
  if (unknown.size() == data.labels.size()) {
    throw Error(fmt::format("the model has none of the examples' labels; its own are {}",
                            fmt::join(model.labels(), ", ")));
  }
  if (unknown.empty()) return;
  result.notes.push_back(
      fmt::format("The model has no label for {}; those count as wrong.", fmt::join(unknown, ", ")));
}

}  // namespace

Training train(const Examples& examples, const Recipe& recipe, std::uint64_t seed, const Settings& settings) {
  const auto set = training::set_for(examples, recipe.features);
  training::check(recipe, set);
  const Dataset data = training::load_dataset(gathered(examples, {}), {set}, settings);
  need_enough(data);

  std::optional<Training> result;
  std::atomic<std::size_t> done = 0;
  const auto progress = [&] {
    return Progress{.task = "Learning", .done = done, .total = training_folds + 1};
  };
  run_in_parallel(settings, progress, [&] { result = learn_from(data, set, recipe, seed, done); });
  return std::move(result).value();
}

std::vector<Evaluation> evaluate(const Examples& examples, const std::vector<Recipe>& recipes,
                                 const Protocol& protocol, const Settings& settings) {
  if (recipes.empty()) return {};
  check(protocol);
  std::vector<Joined> sets;
  for (const auto& recipe : recipes) {
    sets.push_back(training::set_for(examples, recipe.features));
    training::check(recipe, sets.back());
  }
  const Dataset data = training::load_dataset(gathered(examples, protocol), sets, settings);
  need_enough(data);
  const auto division = divided(data, protocol);
  if (division.folds.empty()) {
    throw Error(fmt::format("nothing is left to train on, or nothing to test ({}): the examples are {}",
                            division.words, data.grouping));
  }

  std::vector<Evaluation> results;
  std::atomic<std::size_t> done = 0;
  const auto progress = [&] {
    return Progress{.task = "Testing", .done = done, .total = recipes.size() * division.folds.size()};
  };
  run_in_parallel(settings, progress, [&] {
    for (std::size_t i = 0; i < recipes.size(); ++i) {
      const auto& table = data.tables.at(sets[i].name());
      const Index rows = rows_for_training(table, protocol, division);
      const auto method = training::method_of(recipes[i], sets[i], rows, protocol.seed);
      const auto scores = evaluation::run_folds({table, data.truth, method}, division.folds, done);
      results.push_back(judged(data, sets[i], method, division, scores, protocol.explore));
    }
  });
  return results;
}

Evaluation evaluate(const Examples& examples, const Model& model, const Protocol& protocol,
                    const Settings& settings) {
  check(protocol);
  if (model.gives_number()) throw Error("the model gives a number, and the examples have labels");
  if (protocol.holdout > 0 || protocol.test)
    throw Error("a finished model is tested on all of the examples, or on the test side of a split");
  auto tested = gathered(examples, protocol);
  if (protocol.split)
    std::erase_if(tested.items, [](const Example& example) { return example.split != "test"; });
  const auto set = model::inputs_of(model.definition());
  const Dataset data = training::load_dataset(tested, {set}, settings);

  Evaluation result =
      begun(data, set, {.words = "a finished model, which may have learnt from some of these examples"});
  result.learner = printable(model.name());
  result.recipe = "the model " + result.learner;
  const Indices places = evaluation::map_labels(model.definition(), result.labels);
  note_unknown_labels(result, data, model, places);

  const Outcome outcome{.tested = first_indices(std::ssize(data.examples)),
                        .predictions = predict(model.definition(), data.tables.at(set.name()))};
  finish(result, data, model.definition(), places, outcome, protocol.explore);
  return result;
}

}  // namespace earmark
