#pragma once

#include <string>
#include <vector>

#include "base/sparse_row.hpp"
#include "earmark/status.hpp"

namespace earmark::features {

/// What one feature set makes of one file.
struct Analysis {
  Status status = Status::ok;
  std::string message;  ///< the cause of an error, or what was damaged in a file that is ok
  double seconds = 0;
  std::vector<float> dense;       ///< for audio: one or more whole rows
  std::vector<SparseRow> sparse;  ///< for MIDI: one row
};

}  // namespace earmark::features
