#pragma once

#include <cstddef>
#include <vector>

#include "base/kernel.hpp"

namespace earmark::dsp {

/// Rows of floats that each begin a cache line. In Eigen's matrices, a wide vector mostly straddles two.
class AlignedRows {
 public:
  /// `columns` is a multiple of kernel_columns.
  AlignedRows(std::ptrdiff_t rows, std::ptrdiff_t columns)
      : columns_(columns), lines_(rows * columns / kernel_columns) {}

  float* row(std::ptrdiff_t index) { return reinterpret_cast<float*>(lines_.data()) + index * columns_; }

 private:
  struct alignas(kernel_columns * sizeof(float)) Line {
    float values[kernel_columns];
  };

  std::ptrdiff_t columns_;
  std::vector<Line> lines_;
};

}  // namespace earmark::dsp
