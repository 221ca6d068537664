#pragma once

#include <cstdint>
#include <vector>

namespace earmark {

/// One row of a matrix that is mostly zeros.
struct SparseRow {
  std::vector<std::uint32_t> columns;  ///< ascending
  std::vector<float> values;
};

}  // namespace earmark
