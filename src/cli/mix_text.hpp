#pragma once

#include <string>

#include "earmark/explain.hpp"

namespace earmark::cli {

/// The measures of a mix, its faults and its findings, for a terminal of 80 columns.
std::string mix_text(const Explanation& explanation);

}  // namespace earmark::cli
