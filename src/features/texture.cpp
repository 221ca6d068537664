#include "features/texture.hpp"

#include <fmt/format.h>

#include <numbers>

#include "dsp/autocorrelation.hpp"
#include "dsp/filterbank.hpp"
#include "features/patch.hpp"

namespace earmark::features::texture {
namespace {

constexpr int level_bands = 8;
constexpr int onset_bands = 4;
constexpr int bass_bands = 5;  // of the mel bands: up to about 170 Hz

/// Edges of the ranges of lags in which the strongest repetition is taken, in frames of 16 ms.
constexpr std::array lag_edges = {4, 6, 7, 9, 11, 14, 18, 22, 28, 34, 43, 53, 66, 83, 103, 128};
constexpr int lag_ranges = lag_edges.size() - 1;
constexpr int fastest_beat = 18;  // frames: 208 beats a minute
constexpr int slowest_beat = 83;  // frames: 45 beats a minute

/// The mean of each of `count` equal runs of rows.
Matrix merged(const Matrix& rows, Index count) {
  const Index run = rows.rows() / count;
  Matrix out = Matrix::Zero(count, rows.cols());
  for (Index row = 0; row < rows.rows(); ++row) out.row(row / run) += rows.row(row);
  return out / static_cast<float>(run);
}

/// The normalised autocorrelation: from -1 to 1 for each lag.
Vector repetition(const Vector& onsets) {
  const Vector sums = dsp::autocorrelation((onsets.array() - onsets.mean()).matrix(), lag_edges.back());
  constexpr float least_energy = 1e-3f;  // so that a steady sound gives 0
  return sums / (sums[0] + least_energy);
}

static_assert(columns == traits.size() + 2 * level_bands + onset_bands * (1 + lag_ranges));

std::array<float, traits.size()> measure_traits(const Patch& patch, const Vector& onsets) {
  static const std::vector<double> edges_hz = dsp::slaney_edges(net::bands, net::sample_rate);
  const Vector centres_hz = Eigen::Map<const Eigen::RowVectorXd>(&edges_hz[1], net::bands).cast<float>();
  const Vector spectrum = patch.mel.rowwise().mean().transpose();
  const Vector magnitudes = spectrum.cwiseSqrt();
  const Vector frame_power = merged(patch.mel, 1);
  const Vector geometric_means = (merged(patch.log_mel, 1) * std::numbers::ln10_v<float>).array().exp();
  const float brightness_hz = magnitudes.dot(centres_hz) / magnitudes.sum();  // the spectral centroid
  const float bass_share = spectrum.head(bass_bands).sum() / spectrum.sum();
  const float noisiness = geometric_means.cwiseQuotient(frame_power).mean();  // the spectral flatness
  const float dynamics_db = deviation(10 * frame_power.array().log10());
  const float attack = onsets.mean();  // the spectral flux
  const float pulse = repetition(onsets).segment(fastest_beat, slowest_beat - fastest_beat).maxCoeff();
  return {brightness_hz, bass_share, noisiness, dynamics_db, attack, pulse};
}

}  // namespace

Vector measure(const Patch& patch) {
  const Matrix& log_mel = patch.log_mel;
  const Index steps = log_mel.cols() - 1;
  const Matrix levels = merged(log_mel, level_bands);
  const Matrix onsets = merged((log_mel.rightCols(steps) - log_mel.leftCols(steps)).cwiseMax(0), onset_bands);

  Vector out(columns);
  auto* at = std::ranges::copy(measure_traits(patch, merged(onsets, 1)), out.data()).out;
  for (const auto band : levels.rowwise()) {
    *at++ = band.mean();
    *at++ = deviation(band);
  }
  for (const auto band : onsets.rowwise()) {
    *at++ = band.mean();
    const Vector strengths = repetition(band);
    for (int i = 0; i < lag_ranges; ++i)
      *at++ = strengths.segment(lag_edges[i], lag_edges[i + 1] - lag_edges[i]).maxCoeff();
  }
  return out;
}

std::string column_name(int column) {
  if (column < std::ssize(traits)) return std::string(traits[column]);
  column -= std::ssize(traits);
  if (column < 2 * level_bands) return fmt::format("band{}_{}", column / 2, column % 2 == 0 ? "mean" : "std");
  const auto [band, range] = std::div(column - 2 * level_bands, 1 + lag_ranges);
  if (range == 0) return fmt::format("onsets{}_mean", band);
  return fmt::format("onsets{}_repeat_{}ms", band, lag_edges[range - 1] * 1000 * net::hop / net::sample_rate);
}

}  // namespace earmark::features::texture
