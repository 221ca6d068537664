#include "training/study.hpp"

#include <fmt/format.h>

#include <map>

#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "evaluate/learning_curve.hpp"
#include "evaluate/paired_test.hpp"
#include "training/judge.hpp"
#include "training/recipe.hpp"

namespace earmark::training {
namespace {

/// What the recipes of one comparison share.
class Study {
 public:
  Study(const Dataset& data, const Protocol& protocol)
      : data_(data), protocol_(protocol), division_(divided(data, protocol)) {
    for (const auto& repeat : division_.repeats) {
      if (repeat.folds.empty()) {
        throw Error(fmt::format("nothing is left to train on, or nothing to test ({}): the examples are {}",
                                division_.words, data.grouping));
      }
      fits_a_recipe_ += repeat.folds.size() * (1 + protocol.train_sizes.size());
    }
  }

  Progress progress(std::size_t recipes) const {
    return {.task = "Testing", .done = done_, .total = recipes * fits_a_recipe_};
  }

  bool has_given_split() const { return protocol_.split || protocol_.test; }

  /// `last` is the evaluation before this one, if there is any.
  Evaluation evaluate(const Recipe& recipe, const features::Joined& set, const Evaluation* last) {
    const auto& table = data_.tables.at(set.name());
    const bool has_new_features = last == nullptr || last->features != set.name();
    if (has_new_features) spaces_.emplace(table);
    auto method = method_of(recipe, set, rows_for_training(table), protocol_.seed);

    Judge judge(data_, set, division_);
    evaluation::LearningCurve curve(data_.truth, protocol_.train_sizes);
    std::vector<learn::Fit> fits;
    for (const auto& repeat : division_.repeats) {
      method.seed = repeat.seed;
      const learn::Trainer trainer(*spaces_, data_.truth, method);
      const auto scores = evaluation::run_folds(trainer, repeat.folds, done_);
      judge.add_repeat(method, repeat, scores);
      curve.add_repeat(trainer, repeat, done_);
      fits.insert(fits.end(), scores.fits.begin(), scores.fits.end());
    }
    judge.add_recipe(recipe, method, fits);
    if (protocol_.explore && has_new_features) judge.explore(*spaces_);
    auto result = std::move(judge).finish();
    curve.add_to(result);
    if (!has_new_features) {
      result.positions = last->positions;
      result.feature_figures = last->feature_figures;
    }
    return result;
  }

 private:
  /// The rows that `train` would be given, and would choose its defaults by.
  Index rows_for_training(const learn::Table& table) const {
    return has_given_split() ? std::ssize(table.rows_of(division_.repeats[0].folds[0].train)) : table.rows();
  }

  const Dataset& data_;
  const Protocol& protocol_;
  evaluation::Division division_;
  std::optional<learn::Spaces> spaces_;  ///< of the last recipe's features
  std::size_t fits_a_recipe_ = 0;
  std::atomic<std::size_t> done_ = 0;
};

void number_repeated_names(std::vector<Evaluation>& evaluations) {
  std::map<std::string, int> uses;
  for (auto& evaluation : evaluations) {
    if (const int use = ++uses[evaluation.name]; use > 1) evaluation.name += fmt::format(" ({})", use);
  }
}

}  // namespace

std::vector<Evaluation> compare(const Dataset& data, const std::vector<Recipe>& recipes,
                                const std::vector<features::Joined>& sets, const Protocol& protocol,
                                const Settings& settings) {
  need_enough(data);
  Study study(data, protocol);
  std::vector<Evaluation> results;
  const auto progress = [&] { return study.progress(recipes.size()); };
  run_in_parallel(settings, progress, [&] {
    for (std::size_t i = 0; i < recipes.size(); ++i)
      results.push_back(study.evaluate(recipes[i], sets[i], i > 0 ? &results.back() : nullptr));
  });
  number_repeated_names(results);
  const bool is_resampled = !study.has_given_split() && results[0].folds.size() > 1;
  evaluation::add_comparisons(results,
                              is_resampled ? evaluation::Pairing::folds : evaluation::Pairing::groups);
  return results;
}

}  // namespace earmark::training
