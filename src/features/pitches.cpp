#include "features/pitches.hpp"

#include <numbers>

#include "dsp/filterbank.hpp"
#include "dsp/spectrum.hpp"
#include "net/shape.hpp"

namespace earmark::features::pitches {
namespace {

constexpr int rate = net::sample_rate / 2;
constexpr int frame_size = 2048;
constexpr double lowest_hz = 41.2034;
constexpr Index rows_a_note = 3;  // of which the middle one is in tune
constexpr Index rows = rows_a_note * notes;
constexpr Index surroundings = 9;                    // rows on either side
constexpr Index first_sharp_row = 18 * rows_a_note;  // below it, a frame is too short to tell the tuning
constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// At half the rate. The filter is short, since only the lower two thirds of what is left are used.
std::vector<float> halved(std::span<const float> x) {
  constexpr std::size_t taps = 7;
  std::vector<float> half((x.size() - taps) / 2);
  for (std::size_t i = 0; i < half.size(); ++i) {
    const float* at = &x[2 * i];
    half[i] = (16 * at[3] + 9 * (at[2] + at[4]) - (at[0] + at[6])) / 32;
  }
  return half;
}

dsp::Filterbank pitch_bands() {
  std::vector<dsp::Filterbank::Triangle> bands;
  const double ratio = std::exp2(1.0 / (12 * rows_a_note));
  for (Index row = 0; row < rows; ++row) {
    const double bin = lowest_hz * std::pow(ratio, row - 1) * frame_size / rate;
    const double width = std::max(bin * (ratio - 1), 1.0);
    bands.push_back({.low = bin - width, .peak = bin, .high = bin + width, .height = 1 / width});
  }
  return dsp::Filterbank(bands);
}

}  // namespace

Matrix peaks_in(std::span<const float> patch) {
  thread_local dsp::Spectrum spectrum(dsp::hann(frame_size), frame_size);
  static const auto bands = pitch_bands();
  const Matrix levels = bands.apply(spectrum.power(halved(patch), frame_size / 2)).cwiseSqrt().cwiseSqrt();

  Matrix totals = Matrix::Zero(rows + 1, levels.cols());  // of the rows below each
  for (Index row = 0; row < rows; ++row) totals.row(row + 1) = totals.row(row) + levels.row(row);
  Matrix peaks(rows, levels.cols());
  for (Index row = 0; row < rows; ++row) {
    const Index first = std::max<Index>(row - surroundings, 0);
    const Index end = std::min(row + surroundings + 1, rows);
    const auto around = (totals.row(end) - totals.row(first)) / static_cast<float>(end - first);
    peaks.row(row) = (levels.row(row) - around).cwiseMax(0);
  }
  return peaks;
}

std::complex<float> tuning_of(std::span<const Matrix> peaks) {
  std::array<float, rows_a_note> sums = {};
  for (const auto& patch : peaks) {
    for (Index row = first_sharp_row; row < rows; ++row) sums[row % rows_a_note] += patch.row(row).sum();
  }
  std::complex<float> tuning = 0;
  float total = std::numeric_limits<float>::min();
  for (Index i = 0; i < rows_a_note; ++i) {
    tuning += sums[i] * std::polar(1.0f, full_turn * static_cast<float>(i - 1) / rows_a_note);
    total += sums[i];
  }
  return tuning / total;
}

Matrix notes_in(const Matrix& peaks, std::complex<float> tuning) {
  constexpr float reach = 1.5f;  // rows: half a semitone
  const float in_tune = 1 + rows_a_note * std::arg(tuning) / full_turn;
  Matrix out = Matrix::Zero(notes, peaks.cols());
  for (Index offset = -2; offset <= rows_a_note + 1; ++offset) {
    const float weight = 1 - std::abs(static_cast<float>(offset) - in_tune) / reach;
    for (Index note = 0; note < notes && weight > 0; ++note) {
      const Index row = note * rows_a_note + offset;
      if (row >= 0 && row < rows) out.row(note) += weight * peaks.row(row);
    }
  }
  return out;
}

}  // namespace earmark::features::pitches
