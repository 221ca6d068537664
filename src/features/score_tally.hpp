#pragma once

#include <cstdint>
#include <vector>

#include "features/score.hpp"

namespace earmark::features {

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

/// Mixes integers into 64 bits, of which the top ones are the best.
constexpr std::uint64_t hash_of(auto... parts) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const auto mix = [](std::uint64_t hash, std::uint64_t part) {
    return (hash ^ hash >> 32 ^ part) * golden_ratio;
  };
  std::uint64_t hash = 0x243f6a8885a308d3;  // digits of pi
  for (const std::uint64_t part : {static_cast<std::uint64_t>(parts)...}) hash = mix(hash, part);
  return mix(hash, 0);
}

/// Counts tokens, each a family and some integers.
class Tally {
 public:
  void add(Family family, auto... parts) {
    const auto column =
        static_cast<std::uint32_t>(family) * score_block + hash_of(parts...) / hashes_per_column;
    ++counts_[column];
    used_[column / 64] |= std::uint64_t{1} << column % 64;
  }

  /// log(1 + count), with each family scaled to its share of unit length.
  SparseRow row() const;

 private:
  static constexpr std::uint64_t hashes_per_column = UINT64_MAX / score_block + 1;
  std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(score_columns);
  std::vector<std::uint64_t> used_ = std::vector<std::uint64_t>(score_columns / 64);  ///< a bit a column
};

}  // namespace earmark::features
