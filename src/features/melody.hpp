#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/sparse_row.hpp"
#include "midi/parse.hpp"

namespace earmark::features {

inline constexpr int melody_depths = 4;

/// The columns of depth d are from melody_offset(d) up to melody_offset(d + 1): 12^d of them.
constexpr std::uint32_t melody_offset(int depth) {
  return depth <= 1 ? 0 : 12 * (melody_offset(depth - 1) + 1);
}

inline constexpr std::uint32_t melody_columns = melody_offset(melody_depths + 1);

/// How often each run of 1 to 4 intervals, mod 12, occurs between the uppermost notes. The columns of each
/// depth sum to 1, or are empty if the melody is too short for it. The notes must be in order of start.
SparseRow melody(std::span<const midi::Note> notes);

/// A column's intervals in semitones, oldest first.
std::vector<int> melody_intervals(std::uint32_t column);

/// "intervals_2_10" is a tone up and then a tone down.
std::string melody_column_name(std::uint32_t column);

}  // namespace earmark::features
