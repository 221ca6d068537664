#include "learn/trainer.hpp"

#include <algorithm>
#include <optional>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "learn/calibrate.hpp"

namespace earmark::learn {
namespace {

constexpr int usual_folds = 5;
constexpr int quick_folds = 3;
constexpr Index many_rows = 10'000;            // from here on, the quick folds are enough
constexpr Index plenty_to_calibrate = 10'000;  // examples
constexpr Index most_candidates = 32;
constexpr Index components_for_axes = 40;  // for a learner that needs axes, on a table that has none

/// The truth for inner folds. A label that only one group has is split all the same, or it could not be
/// calibrated.
std::optional<Truth> with_lone_groups_split(const Truth& truth, const Indices& examples) {
  const Indices counts = truth.groups_with_label(examples);
  if (std::ranges::count(counts, 1) == 0) return {};
  Truth inner = truth;
  for (const Index example : examples) {
    for (Index label = 0; label < std::ssize(counts); ++label) {
      if (counts[label] == 1 && truth.targets(example, label) > 0) inner.groups[example] = -1 - example;
    }
  }
  return inner;
}

/// From the scores of the labels that were learnt to those of all.
Linear widening(const Indices& learnt, Index labels) {
  Linear stage{Matrix::Identity(labels, labels)(learnt, Eigen::all),
               Vector::Constant(labels, unlearnt_score)};
  stage.bias(learnt).setZero();
  return stage;
}

}  // namespace

Trainer::Trainer(Spaces& spaces, const Truth& truth, Method method)
    : table_(spaces.table()), truth_(truth), method_(std::move(method)), exclusive_(truth.exclusive()) {
  if (method_.select) return;
  for (const auto range : method_.ranges) {
    spaces_.push_back(method_.columns.empty() ? spaces.of(range, method_.seed)
                                              : std::make_shared<Space>(table_, method_.columns));
  }
}

std::vector<Stages> Trainer::fit_each(const Space& space, const Indices& examples,
                                      const std::vector<float>& settings) const {
  const auto& learner = *method_.learner;
  const Vector example_weights = balanced_weights(truth_, examples);
  const Indices all_rows = table_.rows_of(examples);
  Indices all_owners;  // each row's place among the examples
  for (Index i = 0; i < std::ssize(examples); ++i)
    all_owners.insert(all_owners.end(), table_.row_count(examples[i]), i);

  const Indices kept = Random(method_.seed).sample(first_indices(std::ssize(all_rows)), learner.most_rows);
  Indices rows;
  Indices owners;
  Vector weights(kept.size());
  for (const Index i : kept) {
    const Index owner = examples[all_owners[i]];
    weights[std::ssize(rows)] = example_weights[all_owners[i]] / static_cast<float>(table_.row_count(owner));
    rows.push_back(all_rows[i]);
    owners.push_back(owner);
  }
  const Matrix targets = truth_.targets(owners, Eigen::all);
  Indices learnt = first_indices(targets.cols());
  std::erase_if(learnt, [&](Index label) { return targets.col(label).isZero(0); });

  Problem problem{.x = space.rows(rows),
                  .y = targets(Eigen::all, learnt),
                  .weights = weights / weights.mean(),
                  .exclusive = exclusive_,
                  .seed = method_.seed};
  Transform transform = method_.transform;
  if (learner.needs_axes && !space.has_axes() && transform.components == 0)
    transform.components = components_for_axes;
  std::vector fitted(settings.size(), space.fit_transform(rows, problem.x, transform));
  parallel_for(settings.size(), [&](std::size_t i) {
    std::ranges::move(learner.fit(problem, settings[i]), std::back_inserter(fitted[i]));
    if (std::ssize(learnt) < targets.cols()) fitted[i].emplace_back(widening(learnt, targets.cols()));
  });
  return fitted;
}

Matrix Trainer::scores(const Space& space, const Stages& stages, const Indices& examples) const {
  return table_.averaged(run(stages, space.rows(table_.rows_of(examples))), examples);
}

/// For each setting, the examples' scores from the folds that held them out.
std::vector<Matrix> Trainer::held_out_scores(const Space& space, const Indices& examples,
                                             const std::vector<Fold>& folds,
                                             const std::vector<float>& settings) const {
  std::vector all(settings.size(),
                  Matrix::Constant(std::ssize(examples), truth_.targets.cols(), unlearnt_score).eval());
  parallel_for(folds.size(), [&](std::size_t f) {
    const auto& [train, test] = folds[f];
    const Indices places = places_in(examples, test);
    const auto fitted = fit_each(space, train, settings);
    for (std::size_t i = 0; i < settings.size(); ++i)
      all[i](places, Eigen::all) = scores(space, fitted[i], test);
  });
  return all;
}

std::vector<SelectionStep> Trainer::select(const Indices& examples, ColumnRange range,
                                           const Truth& inner) const {
  const auto folds = make_folds(inner, examples, quick_folds, method_.seed + 1);
  const auto accuracy_of = [&](const Indices& columns) {
    return truth_.accuracy(held_out_scores(Space(table_, columns), examples, folds, {method_.settings[0]})[0],
                           examples);
  };
  return select_columns(best_columns(separation(table_, truth_, examples), range, most_candidates),
                        accuracy_of);
}

Fit Trainer::fit(const Indices& examples, bool needs_held_out) const {
  const auto split_truth = with_lone_groups_split(truth_, examples);
  const Truth& inner = split_truth ? *split_truth : truth_;
  auto folds =
      make_folds(inner, examples,
                 std::ssize(table_.rows_of(examples)) < many_rows ? usual_folds : quick_folds, method_.seed);
  // Exclusive labels are calibrated by just two numbers, which one large fold tells as well as all of them.
  const bool one_fold_will_do = !needs_held_out && exclusive_ && !method_.has_choices() && !folds.empty() &&
                                std::ssize(folds[0].test) >= plenty_to_calibrate;
  if (one_fold_will_do) folds.resize(1);
  const Matrix targets = truth_.targets(examples, Eigen::all);

  Fit best;
  std::optional<Calibration> calibration;
  for (std::size_t range = 0; range < method_.ranges.size(); ++range) {
    Fit fit{.range = range, .inner_folds = static_cast<int>(folds.size())};
    if (method_.select) {
      fit.selection = select(examples, method_.ranges[range], inner);
      Indices columns;
      for (const auto& step : fit.selection) columns.push_back(step.column);
      fit.space = std::make_shared<Space>(table_, columns);
    } else {
      fit.space = spaces_[range];
    }
    const auto held_out = held_out_scores(*fit.space, examples, folds, method_.settings);
    for (std::size_t i = 0; i < held_out.size(); ++i) {
      auto tried = calibrate(held_out[i], targets, exclusive_);
      if (calibration && tried.loss >= calibration->loss) continue;
      best = fit;
      best.setting = method_.settings[i];
      if (!split_truth && !one_fold_will_do)
        best.held_out = probabilities_of(tried.stage.apply(held_out[i]), exclusive_);
      calibration = std::move(tried);
    }
  }
  best.stages = std::move(fit_each(*best.space, examples, {best.setting})[0]);
  best.stages.emplace_back(calibration.value().stage);
  return best;
}

Matrix Trainer::probabilities(const Fit& fit, const Indices& examples) const {
  return probabilities_of(scores(*fit.space, fit.stages, examples), exclusive_);
}

}  // namespace earmark::learn
