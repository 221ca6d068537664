#pragma once

#include <cstdint>
#include <span>

#include "base/sparse_row.hpp"
#include "features/on_token.hpp"
#include "midi/parse.hpp"

namespace earmark::features {

/// Each of 16 families of tokens is hashed into a block of this many columns.
inline constexpr std::uint32_t composition_block = 3072;
inline constexpr std::uint32_t composition_columns = 16 * composition_block;

/// Counts of patterns in what was written: voicing, counterpoint, melody, harmony and repetition. It never
/// reads a velocity, so that a piece is much the same whoever played or sequenced it. The row has unit
/// length, less the share of any family that the piece lacks. The notes must be in order of start.
SparseRow composition(std::span<const midi::Note> notes);

/// Gives each token that `composition` counts.
void list_composition_tokens(std::span<const midi::Note> notes, const OnToken& take);

}  // namespace earmark::features
