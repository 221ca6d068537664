#include "cli/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/columns.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t caption_width = 100;

using Rows = std::vector<std::vector<std::string>>;

std::string figure(double value) { return std::isnan(value) ? "-" : decimal(value, 3); }

/// The first `left` columns are set left, and the others right.
std::string aligned(Rows rows, std::size_t left) {
  std::vector<std::size_t> widths(rows[0].size());
  for (auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = row[i].empty() ? "-" : printable(row[i]);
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

}  // namespace

std::string accuracy_line(const Evaluation& e) {
  return fmt::format("{} (95% interval {} to {}; majority baseline {}) on {}", figure(e.accuracy),
                     figure(e.interval[0]), figure(e.interval[1]), figure(e.baseline),
                     counted(e.examples, "example"));
}

std::string sure_line(const Evaluation& e) {
  if (e.sure_share == 0) return "Sure of none of the examples";
  return fmt::format("Sure of {} of the examples, and right in {} of those", figure(e.sure_share),
                     figure(e.sure_accuracy));
}

std::string headline(const Evaluation& e) {
  auto text = fmt::format("Recipe:   {}\nProtocol: {}\nAccuracy: {}\n", printable(e.recipe),
                          printable(e.protocol), accuracy_line(e));
  text += fmt::format("Macro F1 {}, weighted F1 {}, top 3 {}, calibration error {}\n", figure(e.macro_f1),
                      figure(e.weighted_f1), figure(e.top3), figure(e.calibration_error));
  return text + sure_line(e) + '\n';
}

std::string to_text(const ResultTable& whole_table) {
  auto table = narrowed(whole_table);
  const auto caption = printable(table.caption.title + ". " + table.caption.text);
  table.rows.insert(table.rows.begin(), table.columns);
  return wrapped(caption, caption_width, "") + aligned(std::move(table.rows), table.text_columns);
}

void report_failures(const std::vector<Evaluation>& evaluations, Console& console) {
  std::set<std::string> said;
  for (const auto& evaluation : evaluations) {
    for (const auto& failure : evaluation.failures) {
      if (said.insert(failure).second) console.report_failure(failure);
    }
  }
}

}  // namespace earmark::cli
