#pragma once

#include <algorithm>
#include <random>

#include "base/matrix.hpp"

namespace earmark {

/// Draws that are the same with every standard library, as std::shuffle and the distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From 0 up to 1.
  float uniform() { return static_cast<float>(engine_() >> 40) / (1 << 24); }

  /// From -1 up to 1.
  Matrix uniform_matrix(Index rows, Index columns) {
    Matrix values(rows, columns);
    std::generate_n(values.data(), values.size(), [&] { return 2 * uniform() - 1; });
    return values;
  }

  /// At most `count` of the items, in their order.
  Indices sample(const Indices& items, Index count) {
    Indices chosen;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (engine_() % (items.size() - i) < count - chosen.size()) chosen.push_back(items[i]);
    }
    return chosen;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace earmark
