#include "report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace earmark::report {
namespace {

constexpr std::size_t most_features = 20;
constexpr std::size_t most_points = 2000;
constexpr std::size_t most_error_bars = 3;  // series; more would hide each other
constexpr double finest_share = 0.01;       // between the ticks of an accuracy

Chart drawn(Caption caption, const auto& plot) {
  auto svg = to_svg(plot, caption.title);
  return {.caption = std::move(caption), .svg = std::move(svg)};
}

std::vector<double> x_values(const LinePlot& plot) {
  std::vector<double> values;
  for (const auto& series : plot.series) {
    for (const auto& point : series.points) values.push_back(point.x);
  }
  return values;
}

std::vector<double> y_values(const LinePlot& plot) {
  std::vector<double> values;
  for (const auto& series : plot.series) {
    for (const auto& point : series.points) {
      values.push_back(point.y);
      if (point.error) values.insert(values.end(), point.error->begin(), point.error->end());
    }
  }
  return values;
}

std::vector<double> values_of(const RowPlot& plot) {
  std::vector<double> values(plot.has_bars ? 1 : 0);  // bars start at 0
  for (const auto& row : plot.rows) {
    values.push_back(row.value);
    values.insert(values.end(), row.pale_dots.begin(), row.pale_dots.end());
    if (row.whisker) values.insert(values.end(), row.whisker->begin(), row.whisker->end());
  }
  return values;
}

/// Gives a plot of accuracies its y axis, and keeps the error bars if they can be read.
Chart accuracy_chart(Caption caption, LinePlot plot) {
  const bool has_bars = plot.series.size() <= most_error_bars;
  for (auto& series : plot.series) {
    for (auto& point : series.points) {
      point.tip = fmt::format("{}: {}", series.name, figure(point.y));
      if (!has_bars) point.error.reset();
    }
  }
  if (has_bars) caption.text += " The bars are 95% intervals.";
  plot.y = axis_over("accuracy", y_values(plot), finest_share);
  return drawn(std::move(caption), plot);
}

/// The accuracy as one part of the recipes varies. `results` has, for each series, its value at each step.
using Sweep = std::map<std::string, std::map<double, const Evaluation*>>;

Chart sweep_chart(Caption caption, std::string axis_title, const Sweep& results) {
  std::map<double, double> places;
  bool varies = false;
  for (const auto& [name, steps] : results) {
    varies = varies || steps.size() > 1;
    for (const auto& [value, e] : steps) places[value] = 0;
  }
  if (!varies) return {};
  std::vector<std::string> names;
  for (auto& [value, place] : places) {
    place = static_cast<double>(names.size());
    names.push_back(std::isfinite(value) ? fmt::format("{:g}", value) : "no PCA");
  }
  LinePlot plot{.x = axis_of_names(std::move(axis_title), names)};
  constexpr double spread = 0.2;  // of a step: series stand a little apart, so that their bars can be seen
  for (const auto& [name, steps] : results) {
    const double shift =
        spread *
        ((static_cast<double>(plot.series.size()) + 0.5) / static_cast<double>(results.size()) - 0.5);
    plot.series.push_back({.name = name});
    for (const auto& [value, e] : steps)
      plot.series.back().points.push_back(
          {.x = places[value] + shift, .y = e->accuracy, .error = e->interval});
  }
  return accuracy_chart(std::move(caption), std::move(plot));
}

std::string plain_name(const Evaluation& e) {
  return fmt::format("{}, {}{}", e.features, e.learner,
                     e.depth > 0 ? fmt::format(", depth {}", e.depth) : "");
}

std::span<const FeatureFigures> drawn_features(const Evaluation& e) {
  return std::span(e.feature_figures).first(std::min(e.feature_figures.size(), most_features));
}

}  // namespace

Chart bar_chart(const ResultTable& table, std::string_view column) {
  if (table.rows.empty()) return {};
  const auto place = std::ranges::find(table.columns, column) - table.columns.begin();
  RowPlot plot{.axis = axis_over(std::string(column), {0, 1}), .has_bars = true};
  for (const auto& row : table.rows) {
    double value = NAN;
    std::from_chars(row[place].data(), row[place].data() + row[place].size(), value);
    plot.rows.push_back({.name = row[0], .value = value});
  }
  const auto& caption = table.caption;
  return drawn({.kind = caption.kind, .title = fmt::format("{}: {}", caption.title, column)}, plot);
}

Chart summary_chart(Evaluations evaluations) {
  RowPlot plot;
  Caption caption{.kind = "summary",
                  .title = "Accuracy and its interval",
                  .text = "The dark dot is the accuracy, and the line its 95% interval."};
  for (const auto& e : evaluations) {
    plot.rows.push_back({.name = e.name, .value = e.accuracy, .whisker = e.interval});
    if (e.folds.size() < 2) continue;
    for (const auto& fold : e.folds) plot.rows.back().pale_dots.push_back(fold.accuracy);
  }
  if (!plot.rows[0].pale_dots.empty()) caption.text += " Each pale dot is a fold.";
  plot.axis = axis_over("accuracy", values_of(plot), finest_share);
  return drawn(std::move(caption), plot);
}

Chart curve_chart(Evaluations evaluations) {
  LinePlot plot;
  const bool is_alone = evaluations.size() == 1;
  for (const auto& e : evaluations) {
    if (e.curve.empty()) continue;
    LinePlot::Series tested{.name = is_alone ? "tested examples" : e.name};
    LinePlot::Series trained{.name = "training examples", .is_dashed = true};
    for (const auto& point : e.curve) {
      tested.points.push_back({.x = point.trained, .y = point.accuracy, .error = point.interval});
      trained.points.push_back({.x = point.trained, .y = point.training_accuracy});
    }
    plot.series.push_back(tested);
    if (is_alone) plot.series.push_back(trained);
  }
  if (plot.series.empty()) return {};
  plot.x = axis_over("training examples", {0, std::ranges::max(x_values(plot))}, 1);
  return accuracy_chart({.kind = "learning-curve",
                         .title = "Accuracy by training examples",
                         .text = "A line that still rises at its end would gain from more examples."},
                        std::move(plot));
}

Chart pca_chart(Evaluations evaluations) {
  Sweep results;
  for (const auto& e : evaluations) {
    const auto name = plain_name(e) + (e.setting ? fmt::format(", setting {}", *e.setting) : "");
    results[name][e.pca > 0 ? static_cast<double>(e.pca) : INFINITY] = &e;
  }
  return sweep_chart(
      {.kind = "pca", .title = "Accuracy by principal components", .text = "The steps are evenly spaced."},
      "principal components", results);
}

Chart setting_chart(Evaluations evaluations) {
  Sweep results;
  for (const auto& e : evaluations) {
    if (e.setting)
      results[plain_name(e) + (e.pca > 0 ? fmt::format(", PCA {}", e.pca) : "")][*e.setting] = &e;
  }
  return sweep_chart(
      {.kind = "setting", .title = "Accuracy by setting", .text = "The steps are evenly spaced."},
      "the learner's setting", results);
}

Chart confusion_chart(const Evaluation& e) {
  if (e.confusion.empty()) return {};
  const HeatMap map{.row_title = "true label",
                    .column_title = "answer",
                    .names = e.labels,
                    .counts = e.confusion,
                    .relation = "taken for"};
  return drawn(confusion_table(e).caption, map);
}

Chart calibration_chart(const Evaluation& e) {
  if (e.calibration.empty()) return {};
  constexpr double least_radius = 1.5;  // points
  constexpr double radius_of_all = 5;   // more than that
  LinePlot plot{
      .x = axis_over("confidence", {0, 1}), .y = axis_over("accuracy", {0, 1}), .has_diagonal = true};
  auto& points = plot.series.emplace_back().points;
  for (const auto& bin : e.calibration) {
    const double share = bin.count / static_cast<double>(e.answers.size());
    points.push_back({.x = bin.confidence,
                      .y = bin.accuracy,
                      .radius = least_radius + radius_of_all * std::sqrt(share),
                      .tip = fmt::format("{} at about {}: {} right", bin.count, figure(bin.confidence),
                                         figure(bin.accuracy))});
  }
  auto caption = calibration_table(e).caption;
  caption.text += " On the dashed line there would be none. Larger dots hold more answers.";
  return drawn(std::move(caption), plot);
}

Chart space_chart(const Evaluation& e) {
  if (e.positions.empty()) return {};
  constexpr double radius = 1.8;  // points
  LinePlot plot{.has_lines = false};
  for (const auto& label : e.labels) plot.series.push_back({.name = label});
  const auto count = std::min(e.positions.size(), most_points);
  for (std::size_t i = 0; i < count; ++i) {
    const auto at = i * e.positions.size() / count;
    plot.series[e.answers[at].truth[0]].points.push_back(
        {.x = e.positions[at][0], .y = e.positions[at][1], .radius = radius});
  }
  std::erase_if(plot.series, [](const LinePlot::Series& series) { return series.points.empty(); });
  plot.x = axis_over("first principal component", x_values(plot));
  plot.y = axis_over("second principal component", y_values(plot));
  return drawn({.kind = "space",
                .title = "The space of features",
                .text = fmt::format("{} tested examples in their first two principal components.", count)},
               plot);
}

Chart selection_chart(const Evaluation& e) {
  if (e.selections.empty()) return {};
  LinePlot plot;
  for (std::size_t fold = 0; fold < e.selections.size() && e.folds.at(fold).seed == e.folds[0].seed; ++fold) {
    LinePlot::Series series{.name = fmt::format("fold {}", fold + 1)};
    for (const auto& step : e.selections[fold]) {
      series.points.push_back({.x = static_cast<double>(series.points.size() + 1),
                               .y = step.accuracy,
                               .tip = fmt::format("{}: {}", shown_name(step), figure(step.accuracy))});
    }
    plot.series.push_back(series);
  }
  plot.x = axis_over("features", {0, std::ranges::max(x_values(plot))}, 1);
  plot.y = axis_over("accuracy in the inner folds", y_values(plot), finest_share);
  return drawn({.kind = "selection",
                .title = "The selection's path",
                .text = "The accuracy inside each fold's training side, as features are added. It guided the "
                        "choice, so it is no test."},
               plot);
}

Chart features_chart(const Evaluation& e) {
  if (e.feature_figures.empty()) return {};
  RowPlot plot{.has_bars = true};
  for (const auto& feature : drawn_features(e))
    plot.rows.push_back({.name = shown_name(feature), .value = feature.importance});
  plot.axis = axis_over("share of the variance between labels", values_of(plot));
  return drawn(features_table(e).caption, plot);
}

std::vector<Chart> spread_charts(const Evaluation& e) {
  std::vector<Chart> charts;
  for (const auto& feature : drawn_features(e)) {
    RowPlot plot;
    for (std::size_t label = 0; label < feature.quantiles.size(); ++label) {
      const auto [lowest, low, median, high, highest] = feature.quantiles[label];
      if (std::isnan(median)) continue;
      plot.rows.push_back({.name = e.labels[label],
                           .value = median,
                           .whisker = Range{lowest, highest},
                           .box = Range{low, high}});
    }
    plot.axis = axis_over(shown_name(feature), values_of(plot));
    charts.push_back(
        drawn({.kind = "spread",
               .name = fmt::format("spread-{:02}", charts.size() + 1),
               .title = shown_name(feature) + ", by label",
               .text = "The mark is the median. The box holds half of the examples, and the line 90%."},
              plot));
  }
  return charts;
}

}  // namespace earmark::report
