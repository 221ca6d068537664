#include "cli/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/columns.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string figure(double value) { return std::isnan(value) ? "-" : decimal(value, 3); }

/// The first `left` columns are set left, and the others right.
std::string aligned(Rows rows, std::size_t left = 1) {
  std::vector<std::size_t> widths(rows[0].size());
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], width_of(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += i < left ? fmt::format("{:<{}}", row[i], widths[i]) : fmt::format("{:>{}}", row[i], widths[i]);
      text += i + 1 < row.size() ? "  " : "\n";
    }
  }
  return text;
}

std::string label_tables(const Evaluation& e) {
  Rows usual{{"label", "n", "precision", "recall", "F1", "AUC", "found"}};
  Rows against{{"one against the rest", "accuracy", "missed", "false alarms"}};
  for (std::size_t i = 0; i < e.labels.size(); ++i) {
    const auto& f = e.per_label[i];
    if (f.support == 0) continue;
    usual.push_back({e.labels[i], std::to_string(f.support), figure(f.precision), figure(f.recall),
                     figure(f.f1), figure(f.auc), figure(f.found)});
    against.push_back({e.labels[i], figure(f.accuracy), figure(f.missed), figure(f.false_alarms)});
  }
  return aligned(usual) + '\n' + aligned(against);
}

std::string confusion_table(const Evaluation& e) {
  Rows rows{{""}};
  for (std::size_t i = 0; i < e.labels.size(); ++i) {
    rows[0].push_back(std::to_string(i + 1));
    auto& row = rows.emplace_back(1, fmt::format("{:>2} {}", i + 1, e.labels[i]));
    for (const int count : e.confusion[i]) row.push_back(count > 0 ? std::to_string(count) : ".");
  }
  return "Confusion (rows are the truth, and columns the answers):\n" + aligned(rows);
}

}  // namespace

std::string accuracy_line(const Evaluation& e) {
  return fmt::format("{} (95% interval {} to {}; majority baseline {}) on {}", figure(e.accuracy),
                     figure(e.interval[0]), figure(e.interval[1]), figure(e.baseline),
                     counted(e.answers.size(), "example"));
}

std::string sure_line(const Evaluation& e) {
  if (e.sure_share == 0) return "Sure of none of the examples";
  return fmt::format("Sure of {} of the examples, and right in {} of those", figure(e.sure_share),
                     figure(e.sure_accuracy));
}

std::string tables(const Evaluation& e) {
  auto text = fmt::format("Recipe:   {}\nProtocol: {}\nAccuracy: {}\n", printable(e.recipe),
                          printable(e.protocol), accuracy_line(e));
  text += fmt::format("Macro F1 {}, weighted F1 {}, top 3 {}, calibration error {}\n", figure(e.macro_f1),
                      figure(e.weighted_f1), figure(e.top3), figure(e.calibration_error));
  text += sure_line(e) + "\n\n";
  text += label_tables(e);
  if (e.exclusive) text += '\n' + confusion_table(e);
  for (std::size_t fold = 0; fold < e.selections.size(); ++fold) {
    const auto names = joined(e.selections[fold], " ", [](const auto& step) { return step.name; });
    text += fmt::format("{}Selected in fold {}: {}\n", fold == 0 ? "\n" : "", fold + 1, names);
  }
  return text;
}

std::string comparison_table(const std::vector<Evaluation>& evaluations) {
  Rows rows{
      {"features", "learner", "accuracy", "95% interval", "macro F1", "weighted F1", "calibration error"}};
  for (const auto& e : evaluations) {
    rows.push_back({e.features, e.learner, figure(e.accuracy),
                    figure(e.interval[0]) + " to " + figure(e.interval[1]), figure(e.macro_f1),
                    figure(e.weighted_f1), figure(e.calibration_error)});
  }
  const auto& first = evaluations[0];
  return fmt::format("Protocol: {}\nMajority baseline {} on {}\n\n{}", printable(first.protocol),
                     figure(first.baseline), counted(first.answers.size(), "example"), aligned(rows, 2));
}

void say_notes(const std::vector<Evaluation>& evaluations, Console& console) {
  for (const auto& failure : evaluations[0].failures) console.report_failure(failure);
  std::set<std::string> said;
  for (const auto& evaluation : evaluations) {
    for (const auto& note : evaluation.notes) {
      if (said.insert(note).second) console.say(note);
    }
  }
}

}  // namespace earmark::cli
