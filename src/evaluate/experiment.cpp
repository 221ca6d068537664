#include "evaluate/experiment.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/random.hpp"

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

}  // namespace

Outcome run_folds(const learn::Trainer& trainer, const std::vector<learn::Fold>& folds,
                  std::atomic<std::size_t>& done) {
  Outcome outcome{.fits = std::vector<learn::Fit>(folds.size())};
  std::vector<Matrix> parts(folds.size());
  parallel_for(folds.size(), [&](std::size_t i) {
    const auto fit = trainer.fit(folds[i].train);
    parts[i] = trainer.probabilities(fit, folds[i].test);
    outcome.fits[i] = {.range = fit.range, .setting = fit.setting, .selection = fit.selection};
    ++done;
  });

  for (const auto& fold : folds)
    outcome.tested.insert(outcome.tested.end(), fold.test.begin(), fold.test.end());
  std::ranges::sort(outcome.tested);
  for (std::size_t i = 0; i < folds.size(); ++i) {
    outcome.scores.resize(std::ssize(outcome.tested), parts[i].cols());
    outcome.scores(learn::places_in(outcome.tested, folds[i].test), Eigen::all) = parts[i];
  }
  return outcome;
}

std::vector<Answer> answers_of(const Outcome& outcome, const learn::Truth& truth,
                               const std::vector<Example>& examples, float threshold) {
  std::vector<Answer> answers;
  for (const Index example : outcome.tested) {
    const auto scores = outcome.scores.row(std::ssize(answers));
    auto& answer = answers.emplace_back(
        Answer{.path = examples[example].path, .scores = {scores.begin(), scores.end()}});
    answer.sure = scores.maxCoeff(&answer.best) >= threshold;
    for (int label = 0; label < truth.targets.cols(); ++label) {
      if (truth.targets(example, label) > 0) answer.truth.push_back(label);
    }
  }
  return answers;
}

void explore(Evaluation& evaluation, const features::FeatureSet& set, const learn::Table& table,
             const learn::Truth& truth, const Indices& tested) {
  const learn::Space space(table, {0, table.columns()}, 0);
  const Indices rows = table.rows_of(tested),
                sample = table.is_wide() ? rows : Random(0).sample(rows, most_pca_rows);
  Matrix x = space.rows(sample);
  const Matrix points =
      table.averaged(run(space.fit_transform(sample, x, {.components = 3}), space.rows(rows)), tested);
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
    FeatureFigures figures{set.column_name(static_cast<int>(columns[i])), importance[columns[i]]};
    for (const auto& own : label_rows) {
      const Eigen::VectorXf column = values(own, i);
      figures.quantiles.push_back(quantiles({column.begin(), column.end()}));
    }
    evaluation.feature_figures.push_back(std::move(figures));
  }
}

}  // namespace earmark::evaluation
