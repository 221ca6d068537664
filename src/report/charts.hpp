#pragma once

#include "report/plots.hpp"
#include "report/tables.hpp"

/// Each chart of an evaluation. One with nothing to show has no SVG.
namespace earmark::report {

/// A bar for each row of a table, from one of its columns of shares.
Chart bar_chart(const ResultTable& table, std::string_view column);

// Of one recipe or several.
Chart summary_chart(Evaluations evaluations);
Chart curve_chart(Evaluations evaluations);
Chart pca_chart(Evaluations evaluations);
Chart setting_chart(Evaluations evaluations);

// Of one.
Chart confusion_chart(const Evaluation& evaluation);
Chart calibration_chart(const Evaluation& evaluation);
Chart space_chart(const Evaluation& evaluation);
Chart selection_chart(const Evaluation& evaluation);
Chart features_chart(const Evaluation& evaluation);

/// One for each bar of features_chart.
std::vector<Chart> spread_charts(const Evaluation& evaluation);

}  // namespace earmark::report
