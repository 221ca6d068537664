#include "base/kernel.hpp"

#include "base/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace earmark::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kernel_columns>;
using std::ptrdiff_t;

constexpr ptrdiff_t lanes = hn::MaxLanes(Tag());
constexpr int tile_rows = 6;
// With its operands, a tile fills the registers: 16 of them on x86 before AVX-512, else 32.
constexpr int tile_vectors = HWY_ARCH_X86 && lanes < 16 ? 2 : 4;

/// Rows x Vectors of the result, summed in registers.
template <int Rows, int Vectors>
void tile(const Product& p, ptrdiff_t row, ptrdiff_t column) {
  const Tag d;
  hn::Vec<Tag> sums[Rows][Vectors];
#pragma GCC unroll 24
  for (int i = 0; i < Rows * Vectors; ++i) sums[i / Vectors][i % Vectors] = hn::Zero(d);

  // One loop goes over both depth and taps: along a row of b for each tap, then down to the next row.
  const float* a = p.a + row * p.a_stride;
  const float* b = p.b + column;
  const ptrdiff_t a_stride = p.a_stride;
  const ptrdiff_t taps = p.taps;
  const ptrdiff_t to_next_row = p.b_stride - taps + 1;
  ptrdiff_t taps_left = taps;
  ptrdiff_t at = 0;
  for (const float* end = a + p.depth * taps; a != end; ++a) {
    hn::Vec<Tag> inputs[Vectors];
#pragma GCC unroll 6
    for (int v = 0; v < Vectors; ++v) inputs[v] = hn::LoadU(d, b + at + v * lanes);
#pragma GCC unroll 6
    for (int r = 0; r < Rows; ++r) {
      const auto weight = hn::Set(d, a[r * a_stride]);
#pragma GCC unroll 6
      for (int v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(weight, inputs[v], sums[r][v]);
    }
    const bool last_tap = --taps_left == 0;
    at += last_tap ? to_next_row : 1;
    taps_left = last_tap ? taps : taps_left;
  }

  const auto combine = p.combine;
  const auto c_stride = p.c_stride;
  float* corner = p.c + row * c_stride + column;
#pragma GCC unroll 24
  for (int i = 0; i < Rows * Vectors; ++i) {
    float* c = corner + i / Vectors * c_stride + i % Vectors * lanes;
    auto sum = sums[i / Vectors][i % Vectors];
    if (combine == Product::Combine::add) sum = hn::Add(sum, hn::LoadU(d, c));
    hn::StoreU(sum, d, c);
  }
}

/// Every row, for the columns from `column` on: wide tiles while they fit, then narrower ones.
template <int Vectors>
void strips(const Product& p, ptrdiff_t column) {
  constexpr void (*tiles[tile_rows])(const Product&, ptrdiff_t, ptrdiff_t) = {
      tile<1, Vectors>, tile<2, Vectors>, tile<3, Vectors>,
      tile<4, Vectors>, tile<5, Vectors>, tile<6, Vectors>};
  for (; column + Vectors * lanes <= p.columns; column += Vectors * lanes) {
    for (ptrdiff_t row = 0; row < p.rows;) {
      const auto left = p.rows - row;  // 7 rows go as 4 and 3, since a tile of 1 wastes its loads
      const ptrdiff_t height = left <= tile_rows ? left : HWY_MIN((left + 1) / 2, tile_rows);
      tiles[height - 1](p, row, column);
      row += height;
    }
  }
  if constexpr (Vectors > 1) strips<Vectors / 2>(p, column);
}

}  // namespace

void compute_here(const Product& product) {
  // A single row needs wider tiles, or each sum would wait for its last addition.
  constexpr int row_vectors = 6;
  ptrdiff_t column = 0;
  for (; product.rows == 1 && column + row_vectors * lanes <= product.columns;
       column += row_vectors * lanes) {
    tile<1, row_vectors>(product, 0, column);
  }
  strips<tile_vectors>(product, column);
}

}  // namespace earmark::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace earmark {

HWY_EXPORT(compute_here);

void compute(const Product& product) { HWY_DYNAMIC_DISPATCH(compute_here)(product); }

}  // namespace earmark
#endif
