#pragma once

#include <cstdint>
#include <span>

#include "base/sparse_row.hpp"
#include "features/on_token.hpp"
#include "midi/parse.hpp"

namespace earmark::features {

/// The fewest pitched notes that are worth a guess. With half as many, a quarter of sure answers are wrong.
inline constexpr std::size_t fewest_notes = 100;

/// Each family of tokens is hashed into a block of this many columns.
inline constexpr std::uint32_t score_block = 1U << 12;

/// The columns before this one tell what was written. The rest tell how it was played: loudness, rubato and
/// touch, which a sequenced file may lack.
inline constexpr std::uint32_t score_written_columns = 12 * score_block;
inline constexpr std::uint32_t score_columns = score_written_columns + 7 * score_block;

/// The kinds of token, in the order of their blocks of columns. Stored models depend on that order.
enum class Family : std::uint8_t {
  shape,
  spacing,
  figure,
  close_harmony,
  wide_harmony,
  scale,
  harmony_length,
  voice,
  leaps,
  tune_rhythm,
  rhythm,
  compass,
  // how it was played
  loudness,
  loudness_pace,
  loudness_length,
  accent,
  balance,
  rubato,
  rest,
};

/// Counts of patterns in harmony, voicing, voice leading, rhythm and playing. The row has unit length, less
/// the share of any family that the piece lacks. The notes must be in order of start.
SparseRow score(std::span<const midi::Note> notes);

/// Gives each token that `score` counts.
void list_score_tokens(std::span<const midi::Note> notes, const OnToken& take);

}  // namespace earmark::features
