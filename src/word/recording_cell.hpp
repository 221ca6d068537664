#pragma once

#include <cstdint>
#include <string>

/// A recording as a cell of a CSV. An empty cell is 0.
namespace earmark::word {

std::string recording_cell(std::int64_t recording);
std::int64_t recording_in(const std::string& cell);

}  // namespace earmark::word
