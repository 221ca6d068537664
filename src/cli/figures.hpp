#pragma once

#include "cli/console.hpp"
#include "earmark/figures.hpp"

/// Evaluations, for a terminal.
namespace earmark::cli {

/// "0.850 (95% interval ...". One line.
std::string accuracy_line(const Evaluation& evaluation);

/// "Sure of 0.800 of the examples, ...". One line.
std::string sure_line(const Evaluation& evaluation);

/// The recipe, the protocol and the overall figures, in a few lines.
std::string headline(const Evaluation& evaluation);

/// With its caption, and its columns lined up.
std::string to_text(const ResultTable& table);

/// Each of them once.
void report_failures(const std::vector<Evaluation>& evaluations, Console& console);

}  // namespace earmark::cli
