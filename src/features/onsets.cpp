#include "features/onsets.hpp"

namespace earmark::features::onsets {
namespace {

// In mel bands.
constexpr int bass_bands = 6;      // up to 200 Hz
constexpr int treble_bands = 48;   // from 1.7 kHz
constexpr int first_outlined = 4;  // 150 Hz
constexpr int outlined_bands = 48;

Vector sum_of_rows(const MatrixView& rows) {
  Vector sum = Vector::Zero(rows.cols());
  for (const auto row : rows.rowwise()) sum += row;
  return sum;
}

Matrix rises_of(const Matrix& levels) {
  return (levels.rightCols(frames) - levels.middleCols(1, frames)).cwiseMax(0);
}

Matrix centred(Matrix rows) {
  for (auto row : rows.rowwise()) row.array() -= row.mean();
  return rows;
}

}  // namespace

Matrix of(const Patch& patch) {
  const Matrix log_rises = rises_of(patch.log_mel);
  const Matrix magnitude_rises = rises_of(patch.mel.cwiseSqrt());
  Matrix curves(std::ssize(kinds), frames);
  curves.row(0) = sum_of_rows(log_rises.cwiseAbs2()).cwiseSqrt();
  curves.row(1) = sum_of_rows(magnitude_rises);
  curves.row(2) = sum_of_rows(magnitude_rises.topRows(bass_bands));
  curves.row(3) = sum_of_rows(log_rises.bottomRows(treble_bands));
  return centred(std::move(curves));
}

Matrix outline_of(const Matrix& log_mel) {
  Matrix outline = log_mel.block(first_outlined, net::frames - frames, outlined_bands, frames);
  outline.rowwise() -= sum_of_rows(outline) / outlined_bands;
  return centred(std::move(outline));
}

}  // namespace earmark::features::onsets
