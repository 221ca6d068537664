#pragma once

#include <numeric>

#include "base/matrix.hpp"

namespace earmark {

/// 0 to count - 1.
inline Indices first_indices(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace earmark
