#include "features/melody.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "features/chords.hpp"

namespace earmark::features {
namespace {

/// The intervals, mod 12, between the notes that are the highest sounding when they are struck.
std::vector<std::uint32_t> uppermost_intervals(std::span<const midi::Note> notes) {
  std::vector<std::uint32_t> intervals;
  int last = -1;
  const Chords chords(notes);
  for (const Chord& chord : chords.all()) {
    const int top = chord.struck.top();
    if (top < chord.sounding.top()) continue;
    if (last >= 0) intervals.push_back((top + 12 - last % 12) % 12);
    last = top;
  }
  return intervals;
}

}  // namespace

SparseRow melody(std::span<const midi::Note> notes) {
  const auto intervals = uppermost_intervals(notes);
  SparseRow row;
  for (std::size_t depth = 1; depth <= melody_depths && depth <= intervals.size(); ++depth) {
    const std::uint32_t offset = melody_offset(static_cast<int>(depth));
    std::vector<std::uint32_t> counts(melody_offset(static_cast<int>(depth) + 1) - offset);
    const std::size_t runs = intervals.size() - depth + 1;
    for (std::size_t first = 0; first < runs; ++first) {
      std::uint32_t run = 0;
      for (std::size_t i = first; i < first + depth; ++i) run = run * 12 + intervals[i];
      ++counts[run];
    }
    for (std::uint32_t run = 0; run < counts.size(); ++run) {
      if (counts[run] == 0) continue;
      row.columns.push_back(offset + run);
      row.values.push_back(static_cast<float>(counts[run]) / static_cast<float>(runs));
    }
  }
  return row;
}

std::vector<int> melody_intervals(std::uint32_t column) {
  std::vector<int> intervals;
  // Each depth's columns follow the last's, so column + 1 is the run written in base 12 with digits 1 to 12.
  for (std::uint32_t rest = column + 1; rest > 0; rest = (rest - 1) / 12)
    intervals.insert(intervals.begin(), static_cast<int>((rest - 1) % 12));
  return intervals;
}

std::string melody_column_name(std::uint32_t column) {
  return fmt::format("intervals_{}", fmt::join(melody_intervals(column), "_"));
}

}  // namespace earmark::features
