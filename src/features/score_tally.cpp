#include "features/score_tally.hpp"

#include <bit>
#include <cmath>

namespace earmark::features {
namespace {

constexpr std::uint32_t families = score_columns / score_block;
static_assert(static_cast<std::uint32_t>(Family::loudness) * score_block == score_written_columns);
static_assert(static_cast<std::uint32_t>(Family::rest) + 1 == families);

/// The families that tell composers apart best count double.
constexpr double weight_of(std::uint32_t index) {
  using enum Family;
  const auto family = static_cast<Family>(index);
  return family == spacing || family == figure || family == voice || family == loudness ? 2 : 1;
}

constexpr double total_weight = [] {
  double total = 0;
  for (std::uint32_t family = 0; family < families; ++family) total += weight_of(family);
  return total;
}();

}  // namespace

SparseRow Tally::row() const {
  std::size_t size = 0;
  for (const auto bits : used_) size += std::popcount(bits);
  SparseRow row;
  row.columns.reserve(size);
  row.values.reserve(size);
  for (std::uint32_t family = 0; family < families; ++family) {
    const std::size_t first = row.values.size();
    double squares = 0;
    for (std::uint32_t base = family * score_block; base < (family + 1) * score_block; base += 64) {
      for (auto bits = used_[base / 64]; bits != 0; bits &= bits - 1) {
        const std::uint32_t column = base + std::countr_zero(bits);
        const float value = std::log(static_cast<float>(1 + counts_[column]));
        row.columns.push_back(column);
        row.values.push_back(value);
        squares += value * value;
      }
    }
    if (squares == 0) continue;
    const auto scale = static_cast<float>(std::sqrt(weight_of(family) / total_weight / squares));
    for (float& value : std::span(row.values).subspan(first)) value *= scale;
  }
  return row;
}

}  // namespace earmark::features
