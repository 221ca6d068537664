#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/sparse_row.hpp"
#include "features/on_token.hpp"

namespace earmark::features {

/// Mixes integers into 64 bits, of which the top ones are the best.
constexpr std::uint64_t hash_of(auto... parts) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const auto mix = [](std::uint64_t hash, std::uint64_t part) {
    return (hash ^ hash >> 32 ^ part) * golden_ratio;
  };
  std::uint64_t hash = 0x243f6a8885a308d3;  // digits of pi
#pragma GCC unroll 8  // so that the parts stay in registers, and constant ones cost nothing
  for (const std::uint64_t part : {static_cast<std::uint64_t>(parts)...}) hash = mix(hash, part);
  return mix(hash, 0);
}

/// Counts tokens, each a family and some integers. A family is hashed into a block of columns of its own.
template <class Kind, std::uint32_t Columns, std::uint32_t Block>
class Tally {
 public:
  explicit Tally(const OnToken* listener = nullptr) : listener_(listener) {}

  void add(Kind family, auto... parts) {
    const auto column = static_cast<std::uint32_t>(family) * Block + hash_of(parts...) / hashes_per_column;
    ++counts_[column];
    if (listener_ != nullptr) [[unlikely]]
      tell(column, static_cast<std::int64_t>(parts)...);
  }

  /// A function that adds tokens of one family.
  auto of(Kind family) {
    return [this, family](auto... parts) { this->add(family, parts...); };
  }

  /// `value_of` each count, with each family scaled so that its squared length is its share of the weights.
  SparseRow row(auto weight_of, auto value_of) const {
    double total_weight = 0;
    for (std::uint32_t family = 0; family < families; ++family)
      total_weight += weight_of(static_cast<Kind>(family));
    const auto size = Columns - std::ranges::count(counts_, 0U);
    SparseRow row;
    row.columns.reserve(size);
    row.values.reserve(size);
    for (std::uint32_t family = 0; family < families; ++family) {
      append(family, weight_of(static_cast<Kind>(family)) / total_weight, value_of, row);
    }
    return row;
  }

 private:
  static_assert(Columns % Block == 0);
  static constexpr std::uint32_t families = Columns / Block;
  static constexpr std::uint64_t hashes_per_column = UINT64_MAX / Block + 1;

  /// Out of line, so that counting stays as quick without a listener.
  [[gnu::noinline]] void tell(std::size_t column, auto... parts) const {
    (*listener_)(static_cast<std::uint32_t>(column), std::array{parts...});
  }

  void append(std::uint32_t family, double share, auto value_of, SparseRow& row) const {
    // Every column is written, and only one in use is kept: a branch here would often be mispredicted.
    std::array<std::uint32_t, Block> used{};
    std::size_t size = 0;
    for (std::uint32_t column = family * Block; column < (family + 1) * Block; ++column) {
      used[size] = column;
      size += static_cast<std::size_t>(counts_[column] != 0);
    }

    const std::size_t first = row.values.size();
    double squares = 0;
    for (const std::uint32_t column : std::span(used).first(size)) {
      const float value = value_of(static_cast<float>(counts_[column]));
      row.columns.push_back(column);
      row.values.push_back(value);
      squares += value * value;
    }
    if (squares == 0) return;
    const auto scale = static_cast<float>(std::sqrt(share / squares));
    for (float& value : std::span(row.values).subspan(first)) value *= scale;
  }

  const OnToken* listener_;
  std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(Columns);
};

}  // namespace earmark::features
