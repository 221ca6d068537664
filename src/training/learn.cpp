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
#include "model/recipe.hpp"
#include "training/dataset.hpp"

namespace earmark {
namespace {

using evaluation::Outcome;
using evaluation::Plan;
using features::FeatureSet;

constexpr int training_folds = 5;

/// The examples that a protocol draws on, with those of another collection marked as a split would.
Examples gathered(Examples examples, const Protocol& protocol) {
  if (protocol.folds < 2) throw Error("--folds must be at least 2");
  if (!(protocol.holdout >= 0 && protocol.holdout < 1)) throw Error("--holdout must be between 0 and 1");
  if ((protocol.holdout > 0) + protocol.split + protocol.test.has_value() > 1)
    throw Error("give only one of --holdout, --split and --test");
  if (protocol.split)
    std::erase_if(examples.items, [](const Example& example) { return example.split.empty(); });
  if (protocol.test) {
    for (auto& example : examples.items) example.split = "train";
    for (const auto& example : protocol.test->items) examples.items.emplace_back(example).split = "test";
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

Evaluation begun(const Dataset& data, const FeatureSet& set, const Plan& plan) {
  Evaluation result{.features = std::string(set.name),
                    .protocol = plan.words + "; " + data.grouping,
                    .notes = data.notes,
                    .failures = data.failures,
                    .labels = data.labels,
                    .exclusive = data.truth.exclusive()};
  result.notes.insert(result.notes.end(), plan.notes.begin(), plan.notes.end());
  if (data.tables.at(&set).rows() > std::ssize(data.examples))
    result.protocol += "; a track's windows stay together";
  return result;
}

void finish(Evaluation& result, const Dataset& data, const FeatureSet& set, const Indices& tested,
            bool explore) {
  Indices groups;
  for (const Index example : tested) groups.push_back(data.truth.groups[example]);
  evaluation::add_figures(result, groups);
  if (explore) evaluation::explore(result, set, data.tables.at(&set), data.truth, tested);
}

Evaluation judged(const Dataset& data, const FeatureSet& set, const learn::Method& method, const Plan& plan,
                  const Outcome& outcome, bool explore) {
  Evaluation result = begun(data, set, plan);
  result.learner = method.learner->name;
  result.recipe = model::describe(set, method, outcome.fits);
  if (data.tables.at(&set).rows() > method.learner->most_rows) {
    result.notes.push_back(fmt::format("{} learns from a sample of at most {} rows.", result.learner,
                                       method.learner->most_rows));
  }
  for (const auto& fit : outcome.fits) {
    if (method.select) result.selections.emplace_back();
    for (const auto& [column, accuracy] : fit.selection)
      result.selections.back().push_back({set.column_name(static_cast<int>(column)), accuracy});
  }
  result.answers = answers_of(outcome, data.truth, data.examples, model::usual_threshold(result.exclusive));
  finish(result, data, set, outcome.tested, explore);
  return result;
}

}  // namespace

Training train(const Examples& examples, const Recipe& recipe, std::uint64_t seed, const Settings& settings) {
  const auto& set = set_for(examples, recipe.features);
  model::check(recipe, set);
  const Dataset data = load_dataset(examples, {&set}, settings);
  need_enough(data);
  const auto& table = data.tables.at(&set);
  const auto method = model::method_of(recipe, set, table.rows(), seed);
  const Indices all = first_indices(table.examples());

  auto definition = std::make_shared<model::Definition>();
  Evaluation result;
  std::atomic<std::size_t> done = 0;
  run_in_parallel(
      settings,
      [&] {
        return Progress{"Learning", done, training_folds + 1};
      },
      [&] {
        const learn::Trainer trainer(table, data.truth, method);
        const auto fit = trainer.fit(all);
        ++done;
        // If the labels guided no choice, the folds that calibrated it are a fair test of its accuracy too.
        const bool tested = !method.has_choices() && fit.held_out.size() > 0 && fit.inner_folds > 0;
        const auto plan =
            evaluation::make_plan({.folds = tested ? fit.inner_folds : training_folds, .seed = seed},
                                  data.examples, data.labels, data.truth);
        result = judged(
            data, set, method, plan,
            tested ? Outcome{all, fit.held_out} : evaluation::run_folds(trainer, plan.folds, done), false);
        result.recipe = model::describe(set, method, {&fit, 1});
        *definition = {.about = fmt::format("Trained on {} examples: {}.", all.size(), result.recipe),
                       .features = result.features,
                       .features_version = set.version,
                       .labels = data.labels,
                       .exclusive = result.exclusive,
                       .threshold = model::usual_threshold(result.exclusive),
                       .scorer = fit.space->scorer(fit.stages),
                       .gate = model::familiarity_gate(table, data.truth)};
      });
  return {{"model", definition}, std::move(result)};
}

std::vector<Evaluation> evaluate(const Examples& examples, const std::vector<Recipe>& recipes,
                                 const Protocol& protocol, const Settings& settings) {
  if (recipes.empty()) return {};
  std::vector<const FeatureSet*> sets;
  for (const auto& recipe : recipes)
    model::check(recipe, *sets.emplace_back(&set_for(examples, recipe.features)));
  const Dataset data = load_dataset(gathered(examples, protocol), sets, settings);
  need_enough(data);
  const auto plan = evaluation::make_plan(protocol, data.examples, data.labels, data.truth);
  if (plan.folds.empty()) {
    throw Error(
        fmt::format("nothing is left to train on, or nothing to test ({}): the examples are {}; see --group",
                    plan.words, data.grouping));
  }

  std::vector<Evaluation> results;
  std::atomic<std::size_t> done = 0;
  run_in_parallel(
      settings,
      [&] {
        return Progress{"Testing", done, recipes.size() * plan.folds.size()};
      },
      [&] {
        for (std::size_t i = 0; i < recipes.size(); ++i) {
          const auto& table = data.tables.at(sets[i]);
          const auto rows = std::ssize(table.rows_of(plan.folds[0].train));
          const auto method = model::method_of(recipes[i], *sets[i], rows, protocol.seed);
          const auto outcome = evaluation::run_folds({table, data.truth, method}, plan.folds, done);
          results.push_back(judged(data, *sets[i], method, plan, outcome, protocol.explore));
        }
      });
  return results;
}

Evaluation evaluate(const Examples& examples, const Model& model, const Protocol& protocol,
                    const Settings& settings) {
  if (protocol.holdout > 0 || protocol.test)
    throw Error("a finished model is tested on all of the examples, or with --split");
  auto tested = gathered(examples, protocol);
  if (protocol.split)
    std::erase_if(tested.items, [](const Example& example) { return example.split != "test"; });
  const auto& set = features::feature_set(model.features());
  const Dataset data = load_dataset(tested, {&set}, settings);

  Evaluation result =
      begun(data, set, {.words = "a finished model, which may have learnt from some of these examples"});
  result.learner = printable(model.name());
  result.recipe = "the model " + result.learner;
  const Indices places = evaluation::map_labels(model.definition(), result.labels);
  std::vector<std::string> unknown;
  for (Index label = 0; label < std::ssize(data.labels); ++label) {
    if (std::ranges::count(places, label) == 0) unknown.push_back(data.labels[label]);
  }
  if (unknown.size() == data.labels.size()) {
    throw Error(fmt::format("the model has none of the examples' labels; its own are {}",
                            fmt::join(model.labels(), ", ")));
  }
  if (!unknown.empty())
    result.notes.push_back(
        fmt::format("The model has no label for {}; those count as wrong.", fmt::join(unknown, ", ")));

  const auto predictions = predict(model.definition(), data.tables.at(&set));
  Outcome outcome{first_indices(std::ssize(predictions)),
                  Matrix::Zero(std::ssize(predictions), std::ssize(result.labels))};
  for (const Index i : outcome.tested) {
    for (std::size_t label = 0; label < places.size(); ++label) {
      if (places[label] >= 0) outcome.scores(i, places[label]) += predictions[i].scores[label];
    }
  }
  result.answers = answers_of(outcome, data.truth, data.examples, model.definition().threshold);
  for (const Index i : outcome.tested) result.answers[i].sure &= predictions[i].familiar;
  finish(result, data, set, outcome.tested, protocol.explore);
  return result;
}

}  // namespace earmark
