// Simulates studies in which two recipes are equally good, and counts how often a test says otherwise.

#include "evaluate/paired_test.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <utility>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "learn/truth.hpp"

namespace earmark::evaluation {
namespace {

constexpr int artists = 30;
constexpr int columns = 3;
using Features = std::array<double, columns>;

struct Design {
  int recipes = 2;
  int repeats = 1;
  Pairing pairing = Pairing::folds;
  double signal = 0;     ///< how far a label moves each feature, in standard deviations of the artists
  double advantage = 0;  ///< more of that, for the first recipe
  bool knows_groups = true;
};

double normal(Random& random) {
  return std::sqrt(-2 * std::log(1 - random.uniform())) * std::cos(2 * std::numbers::pi * random.uniform());
}

/// Artists with from 1 to 7 tracks, and one of two labels.
learn::Truth artists_and_labels() {
  learn::Truth truth;
  for (int artist = 0; artist < artists; ++artist)
    truth.groups.insert(truth.groups.end(), 1 + artist % 7, artist);
  truth.targets = Matrix::Zero(std::ssize(truth.groups), 2);
  for (Index i = 0; i < truth.targets.rows(); ++i) truth.targets(i, truth.groups[i] % 2) = 1;
  return truth;
}

/// An artist's tracks are much alike.
std::vector<Features> drawn_features(const Indices& groups, double signal, Random& random) {
  std::vector<Features> sounds(artists);
  for (int artist = 0; artist < artists; ++artist) {
    for (double& value : sounds[artist]) value = normal(random) + (artist % 2 == 0 ? -signal : signal);
  }
  std::vector<Features> tracks;
  for (const Index artist : groups) {
    for (double& value : tracks.emplace_back(sounds[artist])) value += normal(random) / 2;
  }
  return tracks;
}

/// Answers by the nearest mean.
void add_fold(Evaluation& evaluation, const learn::Fold& fold, const std::vector<Features>& tracks,
              const Indices& groups) {
  Features sums[2] = {};
  double counts[2] = {};
  for (const Index i : fold.train) {
    ++counts[groups[i] % 2];
    for (int column = 0; column < columns; ++column) sums[groups[i] % 2][column] += tracks[i][column];
  }
  for (const Index i : fold.test) {
    double distances[2] = {};
    for (const int label : {0, 1}) {
      for (int column = 0; column < columns; ++column)
        distances[label] += std::pow(tracks[i][column] - sums[label][column] / counts[label], 2);
    }
    evaluation.answers.push_back({.truth = {static_cast<int>(groups[i] % 2)},
                                  .best = distances[1] < distances[0] ? 1 : 0,
                                  .fold = static_cast<int>(evaluation.folds.size()),
                                  .group = groups[i]});
  }
  evaluation.folds.push_back({.trained = static_cast<int>(fold.train.size())});
}

/// The share of the studies in which some pair differs at 5%.
double alarm_rate(const Design& design) {
  constexpr int studies = 1000;
  const auto truth = artists_and_labels();
  const Indices all = first_indices(truth.targets.rows());
  std::vector<learn::Fold> folds;
  for (int seed = 0; seed < design.repeats; ++seed)
    std::ranges::copy(make_folds(truth, all, 10, seed), std::back_inserter(folds));
  if (design.pairing == Pairing::groups) folds = {make_folds(truth, all, 3, 0)[0]};

  Random random(0);
  double alarms = 0;
  for (int study = 0; study < studies; ++study) {
    std::vector<Evaluation> evaluations(design.recipes);
    double signal = design.signal + design.advantage;
    for (auto& evaluation : evaluations) {
      const auto tracks = drawn_features(truth.groups, std::exchange(signal, design.signal), random);
      for (const auto& fold : folds) add_fold(evaluation, fold, tracks, truth.groups);
      for (int i = 0; !design.knows_groups && i < std::ssize(evaluation.answers); ++i)
        evaluation.answers[i].group = i;
    }
    add_comparisons(evaluations, design.pairing);
    alarms += std::ranges::any_of(evaluations, [](const Evaluation& e) {
      return std::ranges::min(e.comparisons, {}, &Comparison::p_holm).p_holm < 0.05;
    });
  }
  std::printf("alarms: %.3f\n", alarms / studies);
  return alarms / studies;
}

constexpr double most_alarms = 0.065;  // 5%, and two standard errors of the simulation

// Features that tell nothing are the hardest case, as the luck of the training examples then counts most.
// One run of folds is then known to pass 5% by a little, and docs/student.md says so.
constexpr double most_alarms_in_one_run = 0.08;

TEST(PairedTest, StaysNearItsRateInFolds) { EXPECT_LT(alarm_rate({}), most_alarms_in_one_run); }
TEST(PairedTest, KeepsItsRateWithRepeats) { EXPECT_LT(alarm_rate({.repeats = 5}), most_alarms); }
TEST(PairedTest, StaysNearItsRateOverManyPairs) {
  EXPECT_LT(alarm_rate({.recipes = 5}), most_alarms_in_one_run);
}
TEST(PairedTest, KeepsItsRateOnOneSplit) { EXPECT_LT(alarm_rate({.pairing = Pairing::groups}), most_alarms); }
TEST(PairedTest, KeepsItsRateWithGoodFeatures) { EXPECT_LT(alarm_rate({.signal = 0.5}), most_alarms); }

TEST(PairedTest, NeedsTheGroupsForThat) {
  EXPECT_GT(alarm_rate({.pairing = Pairing::groups, .knows_groups = false}), 2 * most_alarms);
}

TEST(PairedTest, FindsARealDifference) { EXPECT_GT(alarm_rate({.signal = 0.1, .advantage = 1.2}), 0.8); }

}  // namespace
}  // namespace earmark::evaluation
