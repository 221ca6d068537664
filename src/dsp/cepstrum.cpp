#include "dsp/cepstrum.hpp"

#include <numbers>

namespace earmark::dsp {
namespace {

constexpr int fft_size = 512;
constexpr int bands = 26;
constexpr int lifter = 22;
constexpr float pre_emphasis = 0.97f;
constexpr float least_power = 2.2e-16f;  // a double's epsilon, which stands in for zero before the logarithm
constexpr Index frames_at_once = 32;     // their spectra fit the first cache

/// The orthonormal DCT-II, with the lifter. The first row goes unused.
float cosine(Index coefficient, Index band) {
  const double k = static_cast<double>(coefficient);
  const double pi = std::numbers::pi;
  return static_cast<float>(std::sqrt(2.0 / bands) *
                            std::cos(pi * k * (static_cast<double>(band) + 0.5) / bands) *
                            (1 + lifter / 2.0 * std::sin(pi * k / lifter)));
}

}  // namespace

// The window is flat. It scales samples to 16-bit integers, and power to a mean over the transform.
Cepstrum::Cepstrum()
    : spectrum_(Vector::Constant(frame, 32768 / std::sqrt(float{fft_size})), fft_size),
      filterbank_(htk_bands(bands, rate, fft_size)),
      cosines_(
          Matrix::NullaryExpr(coefficients, bands, [](Index i, Index band) { return cosine(i, band); })) {}

Matrix Cepstrum::of(std::span<const float> samples) {
  const Index size = std::ssize(samples);
  const Index frames = size < frame ? 0 : (size - frame) / hop + 1;
  Matrix energies(bands + 1, frames);
  if (frames == 0) return Matrix(coefficients, 0);
  std::vector<float> emphasised(samples.begin(), samples.end());
  as_mutable_vector(emphasised).tail(size - 1) -= pre_emphasis * as_vector(samples).head(size - 1);

  for (Index first = 0; first < frames; first += frames_at_once) {
    const Index count = std::min(frames_at_once, frames - first);
    const Matrix power =
        spectrum_.power(std::span(emphasised).subspan(first * hop, (count - 1) * hop + frame), hop);
    energies.middleCols(first, count) << filterbank_.apply(power), power.colwise().sum();
  }
  energies = energies.array().max(least_power).log();
  Matrix cepstra = product(cosines_, energies.topRows(bands));
  cepstra.row(0) = energies.row(bands);
  return cepstra;
}

}  // namespace earmark::dsp
