#include "word/recording_cell.hpp"

#include <fmt/format.h>

#include <charconv>

#include "earmark/error.hpp"

namespace earmark::word {

/// The letter keeps a spreadsheet from taking the cell for a number, and rounding it.
std::string recording_cell(std::int64_t recording) {
  return recording == 0 ? "" : fmt::format("r{:016x}", static_cast<std::uint64_t>(recording));
}

std::int64_t recording_in(const std::string& cell) {
  if (cell.empty()) return 0;
  std::uint64_t number = 0;
  std::from_chars(cell.data() + 1, cell.data() + cell.size(), number, 16);
  const auto recording = static_cast<std::int64_t>(number);
  if (recording_cell(recording) != cell) {
    throw Error(fmt::format("\"{}\" names no recording; clear that cell to go by the path", cell));
  }
  return recording;
}

}  // namespace earmark::word
