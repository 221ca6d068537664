#pragma once

#include <span>

#include "earmark/figures.hpp"

/// Each table of an evaluation. One with nothing to show has no rows.
namespace earmark::report {

using Evaluations = std::span<const Evaluation>;

/// To three places, or empty for NaN.
std::string figure(double value);

/// A feature in words, if it has any, and else its name.
const std::string& shown_name(const auto& feature) {
  return feature.meaning.empty() ? feature.name : feature.meaning;
}

/// "Tested on 90 examples, ...": one sentence.
std::string protocol_sentence(const Evaluation& evaluation);

// Of one recipe or several, side by side.
ResultTable summary_table(Evaluations evaluations);
ResultTable named_summary_table(Evaluations evaluations);  ///< with a name in place of the parts of a recipe
ResultTable pairs_table(Evaluations evaluations);
ResultTable repeats_table(Evaluations evaluations);
ResultTable folds_table(Evaluations evaluations);
ResultTable curve_table(Evaluations evaluations);

// Of one.
ResultTable labels_table(const Evaluation& evaluation);
ResultTable against_rest_table(const Evaluation& evaluation);
ResultTable confusion_table(const Evaluation& evaluation);
ResultTable calibration_table(const Evaluation& evaluation);
ResultTable features_table(const Evaluation& evaluation);
ResultTable selection_table(const Evaluation& evaluation);

}  // namespace earmark::report
