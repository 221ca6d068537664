#include "features/periodicity.hpp"

#include <numbers>

#include "features/onsets.hpp"

namespace earmark::features {
namespace {

constexpr Index spectrum_size = 1024;  // of the transform: a bin is 3.7 BPM
constexpr Index bins = 352;            // up to 1,290 BPM
constexpr Index neighbourhood = 25;    // bins on either side
constexpr float least_power = 1e-3f;
constexpr float floor_share = 0.3f;  // of the power around, so that the gaps between peaks count for little

/// Between two of the values. It is 0 beyond the last.
float value_at(const Vector& values, double place) {
  const auto below = static_cast<Index>(place);
  if (below + 1 >= values.size()) return 0;
  return std::lerp(values[below], values[below + 1], static_cast<float>(place - static_cast<double>(below)));
}

/// An autocorrelation times this is its power spectrum. Long lags, which have few samples, fade out.
Matrix cosine_transform() {
  constexpr float pi = std::numbers::pi_v<float>;
  return Matrix::NullaryExpr(onsets::frames, bins, [](Index lag, Index bin) {
    const float window = lag == 0 ? 0.5f : std::cos(pi / 2 * static_cast<float>(lag) / onsets::frames);
    return window * std::cos(2 * pi * static_cast<float>(lag * bin % spectrum_size) / spectrum_size);
  });
}

}  // namespace

Periodicity::Periodicity(Vector autocorrelation)
    : autocorrelation_(std::move(autocorrelation)), spectrum_(bins) {
  static const Matrix transform = cosine_transform();
  const Vector power = product(autocorrelation_, transform).cwiseMax(least_power);
  for (Index bin = 0; bin < bins; ++bin) {
    const Index first = std::max<Index>(bin - neighbourhood, 0);
    const Index end = std::min(bin + neighbourhood, bins);
    spectrum_[bin] = power[bin] / power.segment(first, end - first).mean();
  }
  spectrum_ = (spectrum_.array() + floor_share).log();
}

float Periodicity::prominence(double bpm) const {
  return value_at(spectrum_, bpm / onsets::frames_a_minute * spectrum_size);
}

float repetition(const Vector& autocorrelation, double bpm) {
  return value_at(autocorrelation, onsets::frames_a_minute / bpm);
}

}  // namespace earmark::features
