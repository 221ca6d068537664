#include "dsp/filterbank.hpp"

namespace earmark::dsp {
namespace {

std::vector<Filterbank::Triangle> triangles(std::span<const double> edges, std::span<const double> heights) {
  std::vector<Filterbank::Triangle> bands;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    bands.push_back({.low = edges[i], .peak = edges[i + 1], .high = edges[i + 2], .height = heights[i]});
  }
  return bands;
}

}  // namespace

Filterbank::Filterbank(std::span<const double> edges, std::span<const double> heights)
    : Filterbank(triangles(edges, heights)) {}

Filterbank::Filterbank(std::span<const Triangle> bands) : bands_(std::ssize(bands)) {
  for (Index band = 0; band < bands_; ++band) {
    const auto [low, peak, high, height] = bands[band];
    for (double bin = std::floor(low) + 1; bin < high; ++bin) {
      const double share = bin <= peak ? (bin - low) / (peak - low) : (high - bin) / (high - peak);
      weights_.push_back(
          {.band = band, .bin = static_cast<Index>(bin), .value = static_cast<float>(share * height)});
    }
  }
}

Matrix Filterbank::apply(const Matrix& power) const {
  Matrix bands = Matrix::Zero(bands_, power.cols());
  for (const auto& [band, bin, value] : weights_) bands.row(band) += value * power.row(bin);
  return bands;
}

std::vector<double> slaney_edges(int bands, int rate) {
  // Above the knee, 27 mels multiply the frequency by 6.4.
  const double knee_hz = 1000;
  const double knee_mel = 15;
  const double log_step = std::log(6.4) / 27;
  const double top_mel = knee_mel + std::log(rate / 2.0 / knee_hz) / log_step;
  std::vector<double> edges;
  for (int i = 0; i < bands + 2; ++i) {
    const double mel = top_mel * i / (bands + 1);
    edges.push_back(knee_hz * (mel < knee_mel ? mel / knee_mel : std::exp(log_step * (mel - knee_mel))));
  }
  return edges;
}

Filterbank slaney_bands(int bands, int rate, int fft_size) {
  std::vector<double> edges = slaney_edges(bands, rate);
  std::vector<double> heights;
  for (int i = 0; i < bands; ++i) heights.push_back(2 / (edges[i + 2] - edges[i]));
  for (double& edge : edges) edge *= static_cast<double>(fft_size) / rate;
  return {edges, heights};
}

Filterbank htk_bands(int bands, int rate, int fft_size) {
  const double corner_hz = 700;
  const double top = std::log1p(rate / 2.0 / corner_hz);
  std::vector<double> edges;
  for (int i = 0; i < bands + 2; ++i) {
    edges.push_back(std::floor((fft_size + 1) * corner_hz * std::expm1(top * i / (bands + 1)) / rate));
  }
  return {edges, std::vector(bands, 1.0)};
}

}  // namespace earmark::dsp
