#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earmark/learn.hpp"

#pragma GCC visibility push(default)

/// Evaluations as tables and charts for a report. The command, the page and Python all show these.
namespace earmark {

/// What a table or a chart is.
struct Caption {
  std::string kind;   ///< such as "confusion"
  std::string name;   ///< for its file. It is the kind, and among several of a kind also says whose it is.
  std::string title;  ///< a few words
  std::string text;   ///< whole sentences, which say how to read it
  std::optional<std::size_t> evaluation;  ///< the place of the one that it is about, if it is about just one
};

struct ResultTable {
  Caption caption;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;  ///< a cell is empty where there was nothing to count
  std::size_t text_columns = 1;                ///< the columns after these hold numbers
  bool is_matrix = false;                      ///< its columns of numbers are named as its rows are
  bool is_main = true;                         ///< false for a detail, which is shown only when asked for
};

struct Chart {
  Caption caption;
  std::string svg;  ///< a whole file, sized in points
};

struct Figures {
  std::vector<ResultTable> tables;
  std::vector<Chart> charts;
};

/// The evaluations are of the same examples. Those about the features need Protocol::explore.
Figures figures_of(const std::vector<Evaluation>& evaluations);

/// Each paper's own tables and charts.
Figures figures_of(const std::vector<Rerun>& reruns);

/// Each note once. One that does not hold for all the recipes starts with the names of those that it holds
/// for.
std::vector<std::string> notes_of(const std::vector<Evaluation>& evaluations);
std::vector<std::string> notes_of(const std::vector<Rerun>& reruns);

/// A rerun's figures as a page. `file` is as for the pages of report.hpp.
std::string to_html(const std::vector<Rerun>& reruns, const std::filesystem::path& file = {});

/// A matrix of many labels with numbers for its columns, so that it fits a page. Any other table as it is.
ResultTable narrowed(ResultTable table);

std::string to_csv(const ResultTable& table);
std::string to_markdown(const ResultTable& table);

/// One `table` environment, or several if it would not fit a page. It needs no package.
std::string to_latex(const ResultTable& table);

/// Before long work: throws an Error if save_figures could not write there.
void check_figures_folder(const std::filesystem::path& folder);

/// Writes each table as .csv, .md and .tex, and each chart as .svg, making the folder if need be. It replaces
/// what it wrote there before. Any other file of such a name, or one that was edited, is first kept as a
/// copy, and `settings.notice` is told.
void save_figures(const Figures& figures, const std::filesystem::path& folder, const Settings& settings = {});

}  // namespace earmark

#pragma GCC visibility pop
