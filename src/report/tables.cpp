#include "report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "earmark/text.hpp"

namespace earmark::report {
namespace {

using Cells = std::vector<std::string>;

// Larger tables are details.
constexpr std::size_t most_main_rows = 20;
constexpr std::size_t most_main_recipes = 4;  // as columns

std::string p_value(double p) { return p < 1e-4 ? fmt::format("{:.1e}", p) : decimal(p, 4); }

std::string pooling_sentence(const Evaluation& e) {
  return e.repeats.size() > 1 ? fmt::format(" Counts are summed over {} repeats.", e.repeats.size()) : "";
}

/// Adds a column with a cell for each evaluation, unless all are empty.
void add_column(ResultTable& table, std::string name, Evaluations evaluations, auto cell_of) {
  Cells cells;
  for (const auto& e : evaluations) cells.push_back(cell_of(e));
  if (std::ranges::all_of(cells, &std::string::empty)) return;
  table.columns.push_back(std::move(name));
  table.rows.resize(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) table.rows[i].push_back(cells[i]);
}

/// The sample standard deviation of the repeats' accuracies.
double deviation_of_repeats(const Evaluation& e) {
  const auto count = static_cast<double>(e.repeats.size());
  if (count < 2) return NAN;
  double mean = 0;
  for (const auto& repeat : e.repeats) mean += repeat.accuracy / count;
  double squares = 0;
  for (const auto& repeat : e.repeats) squares += std::pow(repeat.accuracy - mean, 2);
  return std::sqrt(squares / (count - 1));
}

/// `table` has the columns that name the recipes.
ResultTable with_summary(ResultTable table, Evaluations all) {
  using E = const Evaluation&;
  const auto& best = *std::ranges::max_element(all, {}, &Evaluation::accuracy);
  table.caption = {
      .kind = "summary",
      .title = all.size() > 1 ? "Comparison" : "Accuracy",
      .text = fmt::format("{} The majority baseline is {}. Low and high bound the accuracy's 95% interval.",
                          protocol_sentence(best), figure(best.baseline))};
  if (best.repeats.size() > 1) table.caption.text += " SD is its standard deviation between repeats.";
  if (!best.comparisons.empty()) {
    table.caption.text += fmt::format(
        " Each p is for the difference from the most accurate, by {}, with Holm's correction for all pairs.",
        best.paired_test);
  }
  add_column(table, "accuracy", all, [](E e) { return figure(e.accuracy); });
  add_column(table, "low", all, [](E e) { return figure(e.interval[0]); });
  add_column(table, "high", all, [](E e) { return figure(e.interval[1]); });
  add_column(table, "SD", all, [](E e) { return figure(deviation_of_repeats(e)); });
  add_column(table, "macro F1", all, [](E e) { return figure(e.macro_f1); });
  add_column(table, "weighted F1", all, [](E e) { return figure(e.weighted_f1); });
  add_column(table, "calibration error", all, [](E e) { return figure(e.calibration_error); });
  add_column(table, "Holm p", all, [&](E e) {
    const auto found = std::ranges::find(e.comparisons, best.name, &Comparison::other);
    return found == e.comparisons.end() ? "" : p_value(found->p_holm);
  });
  return table;
}

/// Adds columns for the folds or the repeats: each recipe's accuracy or, of a lone one, its macro F1 too.
void add_results(ResultTable& table, Evaluations evaluations, auto Evaluation::*parts) {
  const bool is_alone = evaluations.size() == 1;
  for (const auto& e : evaluations) {
    if ((e.*parts).size() != table.rows.size()) continue;  // a finished model has none
    table.columns.push_back(is_alone ? "accuracy" : e.name);
    if (is_alone) table.columns.emplace_back("macro F1");
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      table.rows[i].push_back(figure((e.*parts)[i].accuracy));
      if (is_alone) table.rows[i].push_back(figure((e.*parts)[i].macro_f1));
    }
  }
  table.is_main = table.rows.size() <= most_main_rows && evaluations.size() <= most_main_recipes;
}

const Evaluation& with_most_folds(Evaluations evaluations) {
  return *std::ranges::max_element(evaluations, {}, [](const Evaluation& e) { return e.folds.size(); });
}

}  // namespace

std::string figure(double value) { return std::isfinite(value) ? decimal(value, 3) : ""; }

std::string protocol_sentence(const Evaluation& e) {
  return fmt::format("Tested on {} example{}, with {}.", e.examples, e.examples == 1 ? "" : "s", e.protocol);
}

ResultTable summary_table(Evaluations all) {
  using E = const Evaluation&;
  ResultTable table{.text_columns = 2};
  add_column(table, "features", all, [](E e) { return e.features; });
  add_column(table, "learner", all, [](E e) { return e.learner; });
  add_column(table, "setting", all, [](E e) { return e.setting ? fmt::to_string(*e.setting) : ""; });
  add_column(table, "PCA", all, [](E e) { return e.pca > 0 ? std::to_string(e.pca) : ""; });
  add_column(table, "depth", all, [](E e) { return e.depth > 0 ? std::to_string(e.depth) : ""; });
  auto names = table.rows;
  std::ranges::sort(names);
  const bool tells_them_apart =
      table.columns.size() >= table.text_columns && std::ranges::adjacent_find(names) == names.end();
  return tells_them_apart ? with_summary(std::move(table), all) : named_summary_table(all);
}

ResultTable named_summary_table(Evaluations all) {
  ResultTable table{.columns = {"recipe"}};
  for (const auto& e : all) table.rows.push_back({e.name});
  return with_summary(std::move(table), all);
}

ResultTable pairs_table(Evaluations evaluations) {
  ResultTable table{.caption = {.kind = "pairs", .title = "Paired tests"},
                    .columns = {"first", "second", "difference", "low", "high", "t", "df", "p", "Holm p"},
                    .text_columns = 2};
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    const auto& e = evaluations[i];
    for (const auto& c : e.comparisons) {
      if (std::ranges::count(evaluations.subspan(i), c.other, &Evaluation::name) == 0) continue;
      table.caption.text = fmt::format(
          "The first's accuracy less the second's, with its 95% interval, by {}. Holm p is corrected for all "
          "the pairs: a difference is significant at 5% where it is below 0.05.",
          e.paired_test);
      table.rows.push_back({e.name, c.other, figure(c.difference), figure(c.interval[0]),
                            figure(c.interval[1]), figure(c.t), std::to_string(c.degrees_of_freedom),
                            p_value(c.p), p_value(c.p_holm)});
    }
  }
  table.is_main = table.rows.size() <= most_main_rows;
  return table;
}

ResultTable repeats_table(Evaluations evaluations) {
  ResultTable table{.caption = {.kind = "repeats",
                                .title = "Each repeat",
                                .text = "The accuracy over all the folds of each seed."},
                    .columns = {"seed"}};
  const auto& repeats = with_most_folds(evaluations).repeats;
  if (repeats.size() < 2) return table;
  for (const auto& repeat : repeats) table.rows.push_back({std::to_string(repeat.seed)});
  add_results(table, evaluations, &Evaluation::repeats);
  return table;
}

ResultTable folds_table(Evaluations evaluations) {
  ResultTable table{.caption = {.kind = "folds",
                                .title = "Each fold",
                                .text = "The accuracy on each fold's tested examples."},
                    .columns = {"seed", "fold", "trained", "tested"},
                    .text_columns = 2};
  const auto& tested = with_most_folds(evaluations);
  for (const auto& fold : tested.folds) {
    table.rows.push_back({std::to_string(fold.seed), std::to_string(fold.number),
                          std::to_string(fold.trained), std::to_string(fold.tested)});
  }
  add_results(table, evaluations, &Evaluation::folds);
  table.is_main = table.is_main && tested.folds.size() > tested.repeats.size();
  return table;
}

ResultTable curve_table(Evaluations evaluations) {
  ResultTable table{
      .caption = {.kind = "learning-curve",
                  .title = "Learning curve",
                  .text = "The accuracy, with its 95% interval, after learning from a share of each fold's "
                          "training examples. The last column is for those examples themselves."},
      .columns = {"recipe", "share", "trained", "accuracy", "low", "high", "training accuracy"}};
  for (const auto& e : evaluations) {
    for (const auto& point : e.curve) {
      table.rows.push_back({e.name, fmt::format("{:.3g}", point.share), decimal(point.trained, 1),
                            figure(point.accuracy), figure(point.interval[0]), figure(point.interval[1]),
                            figure(point.training_accuracy)});
    }
  }
  return table;
}

ResultTable labels_table(const Evaluation& e) {
  ResultTable table{
      .caption = {.kind = "labels",
                  .title = "Each label",
                  .text = "Precision is how often a label is right when it is the answer, and recall how "
                          "much of it is found. Found counts only the answers that are sure." +
                          pooling_sentence(e)},
      .columns = {"label", "n", "precision", "recall", "F1", "AUC", "found"}};
  for (std::size_t i = 0; i < e.per_label.size(); ++i) {
    const auto& f = e.per_label[i];
    if (f.support == 0) continue;
    table.rows.push_back({e.labels[i], std::to_string(f.support), figure(f.precision), figure(f.recall),
                          figure(f.f1), figure(f.auc), figure(f.found)});
  }
  return table;
}

ResultTable against_rest_table(const Evaluation& e) {
  ResultTable table{
      .caption = {.kind = "against-rest",
                  .title = "One against the rest",
                  .text = "Missed is the share of a label's examples that were taken for another. False "
                          "alarms are the share of the rest that were taken for it."},
      .columns = {"label", "accuracy", "missed", "false alarms"}};
  for (std::size_t i = 0; i < e.per_label.size(); ++i) {
    const auto& f = e.per_label[i];
    if (f.support > 0)
      table.rows.push_back({e.labels[i], figure(f.accuracy), figure(f.missed), figure(f.false_alarms)});
  }
  return table;
}

ResultTable confusion_table(const Evaluation& e) {
  ResultTable table{.caption = {.kind = "confusion",
                                .title = "Confusion",
                                .text = "Rows are the truth, and columns the answers." + pooling_sentence(e)},
                    .columns = {"truth"},
                    .is_matrix = true};
  for (std::size_t i = 0; i < e.confusion.size(); ++i) {
    table.columns.push_back(e.labels[i]);
    auto& row = table.rows.emplace_back(1, e.labels[i]);
    for (const int count : e.confusion[i]) row.push_back(std::to_string(count));
  }
  return table;
}

ResultTable calibration_table(const Evaluation& e) {
  ResultTable table{
      .caption = {.kind = "calibration",
                  .title = "Calibration",
                  .text =
                      fmt::format("How often the answers of each confidence are right. The mean gap is {}.{}",
                                  figure(e.calibration_error), pooling_sentence(e))},
      .columns = {"confidence", "answers", "accuracy"},
      .is_main = false};
  for (const auto& bin : e.calibration)
    table.rows.push_back({figure(bin.confidence), std::to_string(bin.count), figure(bin.accuracy)});
  return table;
}

ResultTable features_table(const Evaluation& e) {
  ResultTable table{.caption = {.kind = "features",
                                .title = "Telling features",
                                .text = "The share of each feature's variance that lies between the labels."},
                    .columns = {"feature", "share"},
                    .is_main = false};
  for (const auto& feature : e.feature_figures)
    table.rows.push_back({shown_name(feature), figure(feature.importance)});
  return table;
}

ResultTable selection_table(const Evaluation& e) {
  ResultTable table{.caption = {.kind = "selection",
                                .title = "Selected features",
                                .text = fmt::format("In how many of the {} folds each feature was chosen.",
                                                    e.selections.size())},
                    .columns = {"feature", "folds"}};
  std::map<std::string, int> counts;
  for (const auto& path : e.selections) {
    for (const auto& step : path) ++counts[shown_name(step)];
  }
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  for (const auto& [name, count] : ranked) table.rows.push_back({name, std::to_string(count)});
  return table;
}

}  // namespace earmark::report
