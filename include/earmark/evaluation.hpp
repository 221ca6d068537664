#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// What a model said of one example that it had not learnt from.
struct Answer {
  std::string path;
  std::vector<int> truth;     ///< places in the evaluation's labels
  std::vector<float> scores;  ///< a probability for each of those labels
  int best = 0;
  bool sure = false;       ///< whether the model would give a label
  std::vector<int> given;  ///< the labels that it would give, as a scan does
  float confidence = 0;    ///< in the best label; for a family, that of all its members
  int fold = 0;            ///< its place among the evaluation's folds, if there are any
  std::int64_t group = 0;  ///< a number that it shares with related examples

  bool is_right() const;
};

/// One label against the rest. A figure with nothing to count is NaN.
struct LabelFigures {
  int support = 0;  ///< examples that have the label
  double precision = 0, recall = 0, f1 = 0, auc = 0;
  double accuracy = 0;
  double missed = 0;        ///< the share of its examples that were taken for another label
  double false_alarms = 0;  ///< the share of the other examples that were taken for it
  double found = 0;         ///< the share of its examples that the model is sure have it
};

/// The answers whose confidence lies in one tenth of the range.
struct CalibrationBin {
  int count = 0;
  double confidence = 0, accuracy = 0;
};

struct SelectedFeature {
  std::string name;
  double accuracy;  ///< in the inner folds, once it has joined those before it
  int column = 0;
  std::string meaning;  ///< as in FeatureFigures
};

struct FeatureFigures {
  std::string name;
  float importance = 0;  ///< the share of its variance that lies between the labels
  std::vector<std::array<float, 5>>
      quantiles;  ///< for each label: 5, 25, 50, 75 and 95%; NaN without examples
  int column = 0;
  std::string meaning;  ///< for MIDI, in musical words: the commonest of the patterns that it counts
};

/// One fit, and its test on the examples that it did not learn from.
struct FoldFigures {
  std::uint64_t seed = 0;       ///< of its repeat
  int number = 1;               ///< in its repeat
  int trained = 0, tested = 0;  ///< examples
  double accuracy = 0, macro_f1 = 0;
  std::optional<float> setting;  ///< as given, or as the inner folds chose
  int depth = 0;                 ///< the same, for melody
};

/// All the folds of one seed.
struct RepeatFigures {
  std::uint64_t seed = 0;
  double accuracy = 0, macro_f1 = 0;
};

/// How the recipe does with a part of each fold's training examples.
struct CurvePoint {
  double share = 0;
  double trained = 0;  ///< examples, on average
  double accuracy = 0;
  std::array<double, 2> interval = {};  ///< 95%
  double training_accuracy = 0;         ///< on the examples that it learnt from
};

/// A two-sided paired test of whether another recipe is as accurate. What cannot be told is NaN.
struct Comparison {
  std::string other;                    ///< the other evaluation's name
  double difference = 0;                ///< this accuracy less the other's
  std::array<double, 2> interval = {};  ///< 95%, for this pair alone
  double t = 0;
  int degrees_of_freedom = 0;
  double p = 1;
  double p_holm = 1;  ///< corrected for all the pairs that were tested, by Holm's method
};

/// With repeats, the answers of all are pooled, and so are the figures and counts that come from them.
struct Evaluation {
  std::string features, learner;
  std::string recipe;                 ///< in words, with what the folds chose
  std::string protocol;               ///< in words, with what was grouped
  std::vector<std::string> notes;     ///< what a reader of the figures should know
  std::vector<std::string> failures;  ///< "path: cause" for each file that could not be read

  std::vector<std::string> labels;
  bool exclusive = true;  ///< false if some example has several labels
  std::vector<Answer> answers;

  double accuracy = 0;                  ///< how often the best label is right
  std::array<double, 2> interval = {};  ///< 95%, allowing for examples of one group being alike
  double baseline = 0;                  ///< the accuracy of always naming the commonest label
  double top3 = 0, macro_f1 = 0, weighted_f1 = 0;
  double sure_share = 0, sure_accuracy = 0;
  std::vector<LabelFigures> per_label;
  std::vector<std::vector<int>> confusion;  ///< rows are the truth; empty unless exclusive
  std::vector<CalibrationBin> calibration;  ///< without the empty ones
  double calibration_error = 0;             ///< the mean gap between confidence and accuracy

  std::vector<std::vector<SelectedFeature>>
      selections;  ///< one path for each fold, if features were selected

  // For reports, if the protocol says `explore`. They describe the tested examples, and no figure depends on
  // them.
  std::vector<std::array<float, 3>> positions;  ///< principal components, for the first repeat's answers
  std::vector<FeatureFigures>
      feature_figures;                       ///< most important first; of a very wide set, the first hundred
  std::map<std::string, Track> cue_entries;  ///< the examples that are such, by their answers' paths

  std::string name;              ///< short, and its own among those of one call: "mfcc, knn, k 3"
  int pca = 0, depth = 0;        ///< as the recipe gave them
  std::optional<float> setting;  ///< the same
  std::size_t examples = 0;      ///< that were tested; with repeats, there are more answers

  std::vector<FoldFigures> folds;      ///< of every repeat; none for a finished model
  std::vector<RepeatFigures> repeats;  ///< one for each seed
  std::vector<CurvePoint> curve;       ///< the learning curve, if the protocol asks for one

  std::string paired_test;              ///< the name of the method behind `comparisons`
  std::vector<Comparison> comparisons;  ///< with each other recipe of the same call
};

/// One JSON object, without the answers and the parts for reports.
std::string to_json(const Evaluation& evaluation);

}  // namespace earmark

#pragma GCC visibility pop
