#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "earmark/figures.hpp"
#include "earmark/text.hpp"
#include "report/markup.hpp"

namespace earmark {
namespace {

using namespace report;
using Cells = std::vector<std::string>;
using Columns = std::vector<std::size_t>;

// What fits on a page of LaTeX's article class: letters across at each size of type, and rows down.
constexpr std::size_t normal_letters = 68;
constexpr std::size_t most_letters = 120;  // in small type, and out into the margins
constexpr std::size_t most_rows = 30;
constexpr std::size_t gap_letters = 2;  // between columns

/// In letters, with the gap.
std::vector<std::size_t> widths_of(const ResultTable& table) {
  std::vector<std::size_t> widths;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::size_t width = letters_in(table.columns[column]);
    for (const auto& row : table.rows) {
      if (row[column].size() > width) width = std::max(width, letters_in(row[column]));
    }
    widths.push_back(width + gap_letters);
  }
  return widths;
}

std::size_t sum_of(std::span<const std::size_t> widths) { return std::reduce(widths.begin(), widths.end()); }

/// The columns of each part of a table that is too wide. Every part starts with the columns of text.
std::vector<Columns> columns_by_page(const ResultTable& table, std::span<const std::size_t> widths) {
  Columns text(table.text_columns);
  std::iota(text.begin(), text.end(), 0);
  const auto text_width = sum_of(widths.first(text.size()));
  std::vector<Columns> pages{text};
  auto width = text_width;
  for (auto column = text.size(); column < widths.size(); ++column) {
    if (width + widths[column] > most_letters && pages.back().size() > text.size()) {
      pages.push_back(text);
      width = text_width;
    }
    pages.back().push_back(column);
    width += widths[column];
  }
  return pages;
}

std::string latex_number(const std::string& cell) {
  if (cell.empty()) return "--";
  return cell.starts_with('-') ? "$-$" + latex_text(cell.substr(1)) : latex_text(cell);
}

/// The cells from `first_number` on are numbers.
std::string latex_row(const Cells& cells, const Columns& columns, std::size_t first_number) {
  Cells spelt;
  for (const auto column : columns)
    spelt.push_back(column < first_number ? latex_text(cells[column]) : latex_number(cells[column]));
  return fmt::format("    {} \\\\\n", fmt::join(spelt, " & "));
}

std::string latex_tabular(const ResultTable& table, const Columns& columns, std::span<const Cells> rows) {
  const auto alignment =
      std::string(table.text_columns, 'l').append(columns.size() - table.text_columns, 'r');
  auto text = fmt::format("  \\makebox[\\linewidth]{{\\begin{{tabular}}{{{}}}\n    \\hline\n", alignment);
  text += latex_row(table.columns, columns, table.columns.size()) + "    \\hline\n";
  for (const auto& row : rows) text += latex_row(row, columns, table.text_columns);
  return text + "    \\hline\n  \\end{tabular}}\n";
}

std::string markdown_row(const Cells& cells) {
  std::string line = "|";
  for (const auto& cell : cells) line += fmt::format(" {} |", markdown_text(cell));
  return line + '\n';
}

}  // namespace

ResultTable narrowed(ResultTable table) {
  if (!table.is_matrix || sum_of(widths_of(table)) <= normal_letters) return table;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    table.columns[i + 1] = std::to_string(i + 1);
    table.rows[i][0] = fmt::format("{} {}", i + 1, table.rows[i][0]);
  }
  table.is_matrix = false;
  return table;
}

std::string to_csv(const ResultTable& table) {
  auto text = csv_row(table.columns);
  for (const auto& row : table.rows) text += csv_row(row);
  return text;
}

std::string to_markdown(const ResultTable& table) {
  auto text =
      fmt::format("**{}.** {}\n\n", markdown_text(table.caption.title), markdown_text(table.caption.text));
  text += markdown_row(table.columns);
  for (std::size_t column = 0; column < table.columns.size(); ++column)
    text += column < table.text_columns ? "|:---" : "|---:";
  text += "|\n";
  for (const auto& row : table.rows) text += markdown_row(row);
  return text;
}

std::string to_latex(const ResultTable& whole_table) {
  const auto table = narrowed(whole_table);
  const auto widths = widths_of(table);
  const auto title = latex_text(table.caption.title);
  std::string text;
  for (const auto& columns : columns_by_page(table, widths)) {
    for (std::span rows = table.rows; !rows.empty();) {
      const bool is_first = text.empty();
      if (!is_first) text += "\\clearpage\n";  // LaTeX holds only so many tables that wait for a place
      text += "\\begin{table}[htbp]\n  \\centering\n";
      if (is_first) {
        text += fmt::format("  \\caption[{0}]{{{0}. {1}}}\n  \\label{{tab:{2}}}\n", title,
                            latex_text(table.caption.text), table.caption.name);
      } else {
        text += fmt::format("  \\caption[]{{{}, continued.}}\n", title);
      }
      text += "  \\smallskip\\renewcommand{\\arraystretch}{1.2}\n";
      if (sum_of(widths) > normal_letters) text += "  \\scriptsize\\setlength{\\tabcolsep}{3pt}\n";
      const auto shown = rows.first(std::min(rows.size(), most_rows));
      text += latex_tabular(table, columns, shown) + "\\end{table}\n";
      rows = rows.subspan(shown.size());
    }
  }
  return text;
}

}  // namespace earmark
