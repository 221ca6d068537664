#include "evaluate/experiment.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "model/familiarity.hpp"

namespace earmark::evaluation {
namespace {

constexpr Index most_wide_features = 100;
constexpr Index most_pca_rows = 3000;

std::array<float, 5> quantiles(std::vector<float> values) {
  std::ranges::sort(values);
  const auto at = [&](double share) {
    return values.empty() ? NAN : values[std::lround(share * static_cast<double>(values.size() - 1))];
  };
  return {at(0.05), at(0.25), at(0.5), at(0.75), at(0.95)};
}

/// A block at a time, as the gates make several copies of what they are given.
std::vector<bool> pass_gates_in_blocks(const model::Definition& model, const learn::Table& table,
                                       std::span<const Index> examples) {
  constexpr std::size_t block_examples = 2048;
  std::vector<bool> passed;
  while (!examples.empty()) {
    const auto block = examples.first(std::min(examples.size(), block_examples));
    std::ranges::copy(model::pass_gates(model, table.subset({block.begin(), block.end()})),
                      std::back_inserter(passed));
    examples = examples.subspan(block.size());
  }
  return passed;
}

}  // namespace

FoldScores run_folds(const learn::Trainer& trainer, const std::vector<learn::Fold>& folds,
                     std::atomic<std::size_t>& done) {
  FoldScores scores{.fits = std::vector<learn::Fit>(folds.size())};
  std::vector<Matrix> parts(folds.size());
  parallel_for(folds.size(), [&](std::size_t i) {
    const auto fit = trainer.fit(folds[i].train);
    parts[i] = trainer.probabilities(fit, folds[i].test);
    scores.fits[i] = {.range = fit.range, .setting = fit.setting, .selection = fit.selection};
    ++done;
  });

  for (const auto& fold : folds) std::ranges::copy(fold.test, std::back_inserter(scores.tested));
  std::ranges::sort(scores.tested);
  for (std::size_t i = 0; i < folds.size(); ++i) {
    scores.probabilities.resize(std::ssize(scores.tested), parts[i].cols());
    scores.probabilities(learn::places_in(scores.tested, folds[i].test), Eigen::all) = parts[i];
  }
  return scores;
}

Outcome decide_in_folds(const model::Definition& outline, const learn::Table& table,
                        const learn::Truth& truth, const std::vector<learn::Fold>& folds,
                        const FoldScores& scores) {
  Outcome outcome{.tested = scores.tested, .predictions = std::vector<Prediction>(scores.tested.size())};
  parallel_for(folds.size(), [&](std::size_t f) {
    model::Definition gated = outline;
    model::add_gates(gated, table, truth, folds[f].train);
    const auto familiar = pass_gates_in_blocks(gated, table, folds[f].test);
    const Indices places = learn::places_in(scores.tested, folds[f].test);
    for (std::size_t i = 0; i < places.size(); ++i)
      outcome.predictions[places[i]] = model::decide(gated, scores.probabilities.row(places[i]), familiar[i]);
  });
  return outcome;
}

void explore(Evaluation& evaluation, const features::Joined& set, learn::Spaces& spaces,
             const learn::Truth& truth, const Indices& tested) {
  const auto& table = spaces.table();
  const auto space = spaces.of({0, table.columns()}, 0);
  const Indices rows = table.rows_of(tested);
  const Indices sample = table.is_wide() ? rows : Random(0).sample(rows, most_pca_rows);
  Matrix x = space->rows(sample);
  const Matrix points =
      table.averaged(run(space->fit_transform(sample, x, {.components = 3}), space->rows(rows)), tested);
  for (const auto point : points.rowwise())
    std::ranges::copy(point, evaluation.positions.emplace_back().begin());

  const Vector importance = learn::separation(table, truth, tested);
  const Indices columns = learn::best_columns(importance, {0, table.columns()},
                                              table.is_wide() ? most_wide_features : table.columns());
  const Matrix values = table.pick(columns);
  std::vector<Indices> label_rows(evaluation.labels.size());
  for (std::size_t i = 0; i < tested.size(); ++i) {
    for (const int label : evaluation.answers[i].truth)
      std::ranges::copy(table.rows_of({tested[i]}), std::back_inserter(label_rows[label]));
  }
  for (Index i = 0; i < values.cols(); ++i) {
    FeatureFigures figures{.name = set.column_name(static_cast<int>(columns[i])),
                           .importance = importance[columns[i]],
                           .column = static_cast<int>(columns[i])};
    for (const auto& own : label_rows) {
      const Eigen::VectorXf column = values(own, i);
      figures.quantiles.push_back(quantiles({column.begin(), column.end()}));
    }
    evaluation.feature_figures.push_back(std::move(figures));
  }
}

}  // namespace earmark::evaluation
