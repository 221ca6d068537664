#pragma once

#include <cstddef>

namespace earmark {

/// The kernel works on this many columns at once: the floats in the widest vector register.
inline constexpr int kernel_columns = 16;

constexpr std::ptrdiff_t padded_columns(std::ptrdiff_t columns) {
  return (columns + kernel_columns - 1) / kernel_columns * kernel_columns;
}

/// A matrix product, or a convolution along the columns:
/// c[i][j] (combined with) the sum over k < depth and t < taps of a[i][k * taps + t] * b[k][j + t].
struct Product {
  enum class Combine { assign, add };

  const float* a;
  std::ptrdiff_t a_stride;  ///< floats from one row to the next
  const float* b;
  std::ptrdiff_t b_stride;
  float* c;
  std::ptrdiff_t c_stride;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;  ///< a multiple of kernel_columns
  std::ptrdiff_t depth;
  std::ptrdiff_t taps = 1;
  Combine combine = Combine::assign;
};

/// Computes it with the best instructions that this processor has.
void compute(const Product& product);

}  // namespace earmark
