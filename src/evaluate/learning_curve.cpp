#include "evaluate/learning_curve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"

namespace earmark::evaluation {
namespace {

/// About this share of the examples, with groups whole and labels in proportion. Empty if that is too few to
/// learn from.
Indices part_of(const learn::Truth& truth, const Indices& examples, double share, std::uint64_t seed) {
  if (share == 1) return examples;
  const auto folds = make_folds(truth, examples, std::array{share, 1 - share}, seed);
  if (folds.empty()) return {};
  const Indices& part = folds[0].test;
  const auto labels =
      std::ranges::count_if(truth.groups_with_label(part), [](Index groups) { return groups > 0; });
  return labels > 1 && part.size() > 1 ? part : Indices();
}

/// For each of the examples, whether its best label is right.
std::vector<bool> are_right(const learn::Truth& truth, const Matrix& probabilities, const Indices& examples) {
  std::vector<bool> right;
  for (Index i = 0, best = 0; i < probabilities.rows(); ++i) {
    probabilities.row(i).maxCoeff(&best);
    right.push_back(truth.targets(examples[i], best) > 0);
  }
  return right;
}

/// Both lists are empty if there was too little to learn from.
struct Trial {
  std::vector<bool> trained, tested;
};

}  // namespace

LearningCurve::LearningCurve(const learn::Truth& truth, const std::vector<double>& shares) : truth_(truth) {
  for (const double share : shares) by_share_[share] = {};
}

void LearningCurve::add_repeat(const learn::Trainer& trainer, const Repeat& repeat,
                               std::atomic<std::size_t>& done) {
  for (auto& entry : by_share_) {
    const double share = entry.first;
    std::vector<Trial> trials(repeat.folds.size());
    parallel_for(trials.size(), [&](std::size_t f) {
      const auto& [train, test] = repeat.folds[f];
      const Indices part = part_of(truth_, train, share, repeat.seed + f);
      if (!part.empty()) {
        const auto fit = trainer.fit(part);
        trials[f] = {.trained = are_right(truth_, trainer.probabilities(fit, part), part),
                     .tested = are_right(truth_, trainer.probabilities(fit, test), test)};
      }
      ++done;
    });

    Sums& sums = entry.second;
    for (std::size_t f = 0; f < trials.size(); ++f) {
      const auto& [trained, tested] = trials[f];
      sums.is_too_small |= trained.empty();
      ++sums.fits;
      for (const bool is_right : trained) sums.trained.add(is_right);
      for (std::size_t i = 0; i < tested.size(); ++i)
        sums.tested[truth_.groups[repeat.folds[f].test[i]]].add(tested[i]);
    }
  }
}

void LearningCurve::add_to(Evaluation& evaluation) const {
  for (const auto& [share, sums] : by_share_) {
    if (sums.is_too_small) {
      evaluation.notes.push_back(
          fmt::format("The learning curve leaves out {:.3g}%, as there are too few unrelated examples to "
                      "take that share.",
                      100 * share));
      continue;
    }
    evaluation.curve.push_back(
        {.share = share,
         .trained = sums.trained.answers / sums.fits,
         .accuracy = accuracy_of(sums.tested),
         .interval = interval_of(sums.tested, static_cast<double>(evaluation.examples)),
         .training_accuracy = sums.trained.right / sums.trained.answers});
  }
}

}  // namespace earmark::evaluation
