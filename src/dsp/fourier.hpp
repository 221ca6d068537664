#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "dsp/aligned_rows.hpp"

namespace earmark::dsp {

/// Fast Fourier transforms down the columns of a complex matrix. Each lane of a vector takes a column, so
/// many short transforms need no shuffling. It keeps its working memory, so each thread needs its own.
class Fourier {
 public:
  enum class Direction { forward, inverse };

  struct Input {
    const float* real;
    const float* imaginary;
    std::ptrdiff_t stride;         ///< floats from one row to the next
    std::ptrdiff_t columns;        ///< a multiple of kernel_columns
    const float* gains = nullptr;  ///< a complex factor for each row, as its real and imaginary parts in turn
  };

  struct Output {
    enum class Keep {
      all,
      column_maxima,  ///< one row of the highest real parts, and one of the highest imaginary parts
      row_maxima      ///< in `real`, the highest of all the real and imaginary parts of each row
    };

    float* real;
    float* imaginary = nullptr;
    std::ptrdiff_t stride = 0;
    std::ptrdiff_t rows;  ///< only the first are wanted
    Keep keep = Keep::all;
  };

  /// One stage of a decimation in time. It joins `radix` transforms of `length` rows into one.
  struct Stage {
    int radix;
    int length;
    std::vector<std::complex<float>> twiddles;  ///< radix - 1 for each of those rows
  };

  struct Plan {
    std::vector<int> order;     ///< the rows of the input as the first stage takes them, in fours
    std::vector<Stage> stages;  ///< after the first
  };

  /// `size` is 4 times any twos and threes. Neither direction scales its result.
  Fourier(int size, Direction direction);

  void transform(const Input& input, const Output& output);

 private:
  Plan plan_;
  AlignedRows memory_;
};

}  // namespace earmark::dsp
