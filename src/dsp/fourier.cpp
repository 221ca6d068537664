#include "dsp/fourier.hpp"

#include <numbers>
#include <stdexcept>

#include "base/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/fourier.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace earmark::dsp::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kernel_columns>;
using Floats = hn::Vec<Tag>;
using std::ptrdiff_t;

constexpr ptrdiff_t lanes = hn::MaxLanes(Tag());

/// One row of a strip of columns. Working memory holds these one after another.
struct Row {
  // Written out, since GCC would compile an implicit constructor without the target's instructions.
  HWY_INLINE Row() {}
  HWY_INLINE Row(Floats real, Floats imaginary) : re(real), im(imaginary) {}

  Floats re, im;
};

HWY_INLINE Row load(const float* memory, ptrdiff_t row) {
  return {hn::Load(Tag(), memory + 2 * lanes * row), hn::Load(Tag(), memory + 2 * lanes * row + lanes)};
}

HWY_INLINE void store(const Row& x, float* memory, ptrdiff_t row) {
  hn::Store(x.re, Tag(), memory + 2 * lanes * row);
  hn::Store(x.im, Tag(), memory + 2 * lanes * row + lanes);
}

HWY_INLINE Row constant(float re, float im) { return {hn::Set(Tag(), re), hn::Set(Tag(), im)}; }
HWY_INLINE Row plus(const Row& a, const Row& b) { return {hn::Add(a.re, b.re), hn::Add(a.im, b.im)}; }
HWY_INLINE Row minus(const Row& a, const Row& b) { return {hn::Sub(a.re, b.re), hn::Sub(a.im, b.im)}; }
HWY_INLINE Row plus_i(const Row& a, const Row& b) { return {hn::Sub(a.re, b.im), hn::Add(a.im, b.re)}; }
HWY_INLINE Row minus_i(const Row& a, const Row& b) { return {hn::Add(a.re, b.im), hn::Sub(a.im, b.re)}; }

HWY_INLINE Row times(const Row& a, const Row& b) {
  return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)), hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

HWY_INLINE Row times(const Row& a, float factor) {
  return {hn::Mul(a.re, hn::Set(Tag(), factor)), hn::Mul(a.im, hn::Set(Tag(), factor))};
}

// The forward transforms of two, three and four rows, in place.

HWY_INLINE void butterfly(Row (&x)[2]) {
  const Row sum = plus(x[0], x[1]);
  x[1] = minus(x[0], x[1]);
  x[0] = sum;
}

HWY_INLINE void butterfly(Row (&x)[3]) {
  const Row sum = plus(x[1], x[2]);
  const Row cosine_part = minus(x[0], times(sum, 0.5f));
  const Row sine_part = times(minus(x[1], x[2]), std::numbers::sqrt3_v<float> / 2);
  x[0] = plus(x[0], sum);
  x[1] = minus_i(cosine_part, sine_part);
  x[2] = plus_i(cosine_part, sine_part);
}

HWY_INLINE void butterfly(Row (&x)[4]) {
  const Row even_sum = plus(x[0], x[2]);
  const Row even_difference = minus(x[0], x[2]);
  const Row odd_sum = plus(x[1], x[3]);
  const Row odd_difference = minus(x[1], x[3]);
  x[0] = plus(even_sum, odd_sum);
  x[1] = minus_i(even_difference, odd_difference);
  x[2] = minus(even_sum, odd_sum);
  x[3] = plus_i(even_difference, odd_difference);
}

/// Brings the strip from `column` on into memory. This stage needs no twiddles.
void first_stage(const std::vector<int>& order, const Fourier::Input input, ptrdiff_t column, float* memory) {
  const int* rows = order.data();
  const ptrdiff_t size = std::ssize(order);
  for (ptrdiff_t first = 0; first < size; first += 4) {
    Row x[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      const ptrdiff_t row = rows[first + i];
      const ptrdiff_t at = row * input.stride + column;
      x[i] = {hn::LoadU(Tag(), input.real + at), hn::LoadU(Tag(), input.imaginary + at)};
      if (input.gains != nullptr)
        x[i] = times(x[i], constant(input.gains[2 * row], input.gains[2 * row + 1]));
    }
    butterfly(x);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) store(x[i], memory, first + i);
  }
}

template <int Radix>
void later_stage(const Fourier::Stage& stage, ptrdiff_t size, float* memory) {
  const ptrdiff_t length = stage.length;
  const auto* twiddle = stage.twiddles.data();
  for (ptrdiff_t row = 0; row < length; ++row) {
    Row twiddles[Radix - 1];
#pragma GCC unroll 4
    for (int i = 0; i < Radix - 1; ++i, ++twiddle) twiddles[i] = constant(twiddle->real(), twiddle->imag());

    for (ptrdiff_t first = row; first < size; first += Radix * length) {
      Row x[Radix];
      x[0] = load(memory, first);
#pragma GCC unroll 4
      for (int i = 1; i < Radix; ++i) x[i] = times(load(memory, first + i * length), twiddles[i - 1]);
      butterfly(x);
#pragma GCC unroll 4
      for (int i = 0; i < Radix; ++i) store(x[i], memory, first + i * length);
    }
  }
}

void keep_all(const float* memory, const Fourier::Output output, ptrdiff_t column) {
  for (ptrdiff_t row = 0; row < output.rows; ++row) {
    const Row x = load(memory, row);
    hn::StoreU(x.re, Tag(), output.real + row * output.stride + column);
    hn::StoreU(x.im, Tag(), output.imaginary + row * output.stride + column);
  }
}

void keep_column_maxima(const float* memory, const Fourier::Output output, ptrdiff_t column) {
  Row highest = load(memory, 0);
  for (ptrdiff_t row = 1; row < output.rows; ++row) {
    const Row x = load(memory, row);
    highest = {hn::Max(highest.re, x.re), hn::Max(highest.im, x.im)};
  }
  hn::StoreU(highest.re, Tag(), output.real + column);
  hn::StoreU(highest.im, Tag(), output.imaginary + column);
}

/// `highest` has a vector for each row. Its lanes are compared only after the last strip.
void keep_row_maxima(const float* memory, const Fourier::Output output, bool is_first, bool is_last,
                     float* highest) {
  for (ptrdiff_t row = 0; row < output.rows; ++row) {
    const Row x = load(memory, row);
    Floats most = hn::Max(x.re, x.im);
    if (!is_first) most = hn::Max(most, hn::Load(Tag(), highest + row * lanes));
    if (is_last) {
      output.real[row] = hn::GetLane(hn::MaxOfLanes(Tag(), most));
    } else {
      hn::Store(most, Tag(), highest + row * lanes);
    }
  }
}

}  // namespace

void transform_here(const Fourier::Plan& plan, const Fourier::Input& input, const Fourier::Output& output,
                    float* memory) {
  using enum Fourier::Output::Keep;
  const ptrdiff_t size = std::ssize(plan.order);
  for (ptrdiff_t column = 0; column < input.columns; column += lanes) {
    first_stage(plan.order, input, column, memory);
    for (const auto& stage : plan.stages) {
      if (stage.radix == 2) later_stage<2>(stage, size, memory);
      if (stage.radix == 3) later_stage<3>(stage, size, memory);
      if (stage.radix == 4) later_stage<4>(stage, size, memory);
    }
    if (output.keep == all) keep_all(memory, output, column);
    if (output.keep == column_maxima) keep_column_maxima(memory, output, column);
    if (output.keep == row_maxima) {
      keep_row_maxima(memory, output, column == 0, column + lanes == input.columns,
                      memory + 2 * lanes * size);
    }
  }
}

}  // namespace earmark::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark::dsp {
namespace {

constexpr int vectors_a_row = 3;  // its real parts, its imaginary parts and its maxima

Fourier::Stage stage_of(int radix, int length) {
  Fourier::Stage stage{.radix = radix, .length = length};
  for (int row = 0; row < length; ++row) {
    for (int i = 1; i < radix; ++i) {
      stage.twiddles.emplace_back(std::polar(1.0, -2 * std::numbers::pi * i * row / (radix * length)));
    }
  }
  return stage;
}

/// The order of the rows for a transform that is `radix` times as long: a digit reversal.
std::vector<int> interleaved(const std::vector<int>& order, int radix) {
  std::vector<int> longer;
  for (int i = 0; i < radix; ++i) {
    for (const int row : order) longer.push_back(row * radix + i);
  }
  return longer;
}

}  // namespace

Fourier::Fourier(int size, Direction direction)
    : plan_{.order = {0, 1, 2, 3}}, memory_(vectors_a_row * size, kernel_columns) {
  int length = 4;
  for (const int radix : {4, 3, 2}) {
    for (; length < size && size % (length * radix) == 0; length *= radix) {
      plan_.stages.push_back(stage_of(radix, length));
      plan_.order = interleaved(plan_.order, radix);
    }
  }
  if (length != size) throw std::invalid_argument("the size of a transform must be 4 times twos and threes");

  // The inverse is the forward transform of the rows in reverse, with row 0 in its place.
  if (direction == Direction::inverse) {
    for (int& row : plan_.order) row = (size - row) % size;
  }
}

HWY_EXPORT(transform_here);

void Fourier::transform(const Input& input, const Output& output) {
  HWY_DYNAMIC_DISPATCH(transform_here)(plan_, input, output, memory_.row(0));
}

}  // namespace earmark::dsp
#endif
