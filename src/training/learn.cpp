#include "earmark/learn.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "model/familiarity.hpp"
#include "model/inputs.hpp"
#include "training/judge.hpp"
#include "training/notes.hpp"
#include "training/recipe.hpp"
#include "training/study.hpp"

namespace earmark {
namespace {

using features::Joined;
using training::Dataset;

constexpr int training_folds = 5;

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

Training learn_from(const Dataset& data, const Joined& set, const Recipe& recipe, std::uint64_t seed,
                    std::atomic<std::size_t>& done) {
  const auto& table = data.tables.at(set.name());
  const auto method = training::method_of(recipe, set, table.rows(), seed);
  const Indices all = first_indices(table.examples());
  learn::Spaces spaces(table);
  const learn::Trainer trainer(spaces, data.truth, method);
  const auto fit = trainer.fit(all, true);
  ++done;

  // If the labels guided no choice, the folds that calibrated it are a fair test of its accuracy too.
  const bool tested = !method.has_choices() && fit.held_out.size() > 0 && fit.inner_folds > 0;
  const auto division =
      training::divided(data, {.folds = tested ? fit.inner_folds : training_folds, .seed = seed});
  const auto& repeat = division.repeats[0];
  const std::vector same_choices(repeat.folds.size(), learn::Fit{.setting = fit.setting});
  const auto scores =
      tested ? evaluation::FoldScores{.tested = all, .probabilities = fit.held_out, .fits = same_choices}
             : evaluation::run_folds(trainer, repeat.folds, done);
  training::Judge judge(data, set, division);
  judge.add_recipe(recipe, method, {&fit, 1});
  judge.add_repeat(method, repeat, scores);
  auto result = std::move(judge).finish();

  auto definition = std::make_shared<model::Definition>(training::outline_of(data, set));
  definition->about = fmt::format("Trained on {} examples: {}.", all.size(), result.recipe);
  definition->scorer = fit.space->scorer(fit.stages);
  model::add_gates(*definition, table, data.truth, all);
  return {.model = {"model", definition}, .evaluation = std::move(result)};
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
  evaluation::check(protocol);
  std::vector<Joined> sets;
  for (const auto& recipe : recipes) {
    sets.push_back(training::set_for(examples, recipe.features));
    training::check(recipe, sets.back());
  }
  const Dataset data = training::load_dataset(gathered(examples, protocol), sets, settings);
  return training::compare(data, recipes, sets, protocol, settings);
}

Evaluation evaluate(const Examples& examples, const Model& model, const Protocol& protocol,
                    const Settings& settings) {
  evaluation::check(protocol);
  if (model.gives_number()) throw Error("the model gives a number, and the examples have labels");
  if (protocol.holdout > 0 || protocol.test)
    throw Error("a finished model is tested on all of the examples, or on the test side of a split");
  if (protocol.repeats > 1 || !protocol.train_sizes.empty())
    throw Error("a finished model learns no more, so it has no repeats and no learning curve");
  auto tested = gathered(examples, protocol);
  if (protocol.split)
    std::erase_if(tested.items, [](const Example& example) { return example.split != "test"; });
  const auto set = model::inputs_of(model.definition());
  const Dataset data = training::load_dataset(tested, {set}, settings);

  training::Judge judge(data, set,
                        {.words = "a finished model, which may have learnt from some of these examples"});
  judge.add_model(model);
  learn::Spaces spaces(data.tables.at(set.name()));
  if (protocol.explore) judge.explore(spaces);
  return std::move(judge).finish();
}

}  // namespace earmark
