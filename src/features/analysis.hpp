#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "earmark/status.hpp"

namespace earmark::features {

/// One row of a matrix that is mostly zeros.
struct SparseRow {
  std::vector<std::uint32_t> columns;  ///< ascending
  std::vector<float> values;
};

/// What one feature set makes of one file.
struct Analysis {
  Status status = Status::ok;
  std::string message;  ///< the cause of an error, or what was damaged in a file that is ok
  double seconds = 0;
  std::vector<float> dense;       ///< one or more whole rows, from a dense feature set
  std::vector<SparseRow> sparse;  ///< one or more rows, from a sparse one
};

}  // namespace earmark::features
