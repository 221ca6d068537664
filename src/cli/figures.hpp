#pragma once

#include "cli/console.hpp"
#include "earmark/evaluation.hpp"

/// Evaluations, for a terminal.
namespace earmark::cli {

/// "0.850 (95% interval ...". One line.
std::string accuracy_line(const Evaluation& evaluation);

/// "Sure of 0.800 of the examples, ...". One line.
std::string sure_line(const Evaluation& evaluation);

/// Every table.
std::string tables(const Evaluation& evaluation);

/// A row for each evaluation.
std::string comparison_table(const std::vector<Evaluation>& evaluations);

/// Reports the failures, and says each note once.
void say_notes(const std::vector<Evaluation>& evaluations, Console& console);

}  // namespace earmark::cli
