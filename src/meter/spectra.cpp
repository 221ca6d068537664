#include "meter/spectra.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "mix/hearing.hpp"

namespace earmark::meter {
namespace {

/// Frames last as long at every rate, so that a low note leaks alike into the next band.
constexpr int hops_a_second = 24;

/// The window of Vorbis. Its squares add up to 1 where frames overlap by half, so every sample counts alike.
Vector vorbis_window(Index length) {
  return (std::numbers::pi_v<float> / 2 * dsp::hann(length).array()).sin();
}

}  // namespace

Spectra::Spectra(int rate)
    : rate_(rate),
      hop_(rate / hops_a_second),
      size_(static_cast<int>(std::bit_ceil(static_cast<unsigned>(2 * hop_)))),
      spectrum_(vorbis_window(2 * hop_), size_),
      level_sums_(static_cast<std::size_t>(static_cast<float>(rate) / 2 / mix::cell_width)) {}

/// Takes the whole frames off `pending`. Gives the energy below each bin, and then that of all.
std::vector<double> Spectra::energies_below(std::vector<float>& pending) {
  const Matrix power = spectrum_.power(pending, hop_);
  pending.erase(pending.begin(), pending.begin() + power.cols() * hop_);
  const double scale = 2.0 / size_ / rate_;  // by Parseval's theorem, with the negative frequencies
  std::vector<double> sums(power.rows() + 1);
  for (Index bin = 0; bin < power.rows(); ++bin) sums[bin + 1] = sums[bin] + scale * power.row(bin).sum();
  return sums;
}

/// A bin on an edge is shared out, so that the bands are the same at every rate.
double Spectra::energy_between(const std::vector<double>& energies_below, double low, double high) const {
  const auto below = [&](double hertz) {
    const double at = std::min(hertz, rate_ / 2.0) * size_ / rate_ + 0.5;
    const auto bin = static_cast<std::size_t>(at);
    return std::lerp(energies_below[bin], energies_below[bin + 1], at - std::floor(at));
  };
  return below(high) - below(low);
}

/// A band's edges are soft, since the bins around a low note fall differently at each rate.
float Spectra::energy_in_band(const std::vector<double>& energies_below, std::size_t band) const {
  constexpr double shifts[] = {-8, -4, 0, 4, 8};  // Hz
  const double low = band_edges[band];
  const double high = band_edges[band + 1];
  double sum = 0;
  for (const double shift : shifts) {
    // The lowest edge keeps away from a direct current.
    sum += energy_between(energies_below, band == 0 ? low : low + shift, high + shift);
  }
  return static_cast<float>(sum / std::size(shifts));
}

void Spectra::add(std::span<const float> stereo, mix::Moment& moment) {
  constexpr float half_power = std::numbers::sqrt2_v<float> / 2;
  const auto used = mid_.size();
  const auto frames = stereo.size() / 2;
  mid_.resize(used + frames);
  side_.resize(used + frames);
  for (std::size_t i = 0; i < frames; ++i) {
    mid_[used + i] = half_power * (stereo[2 * i] + stereo[2 * i + 1]);
    side_[used + i] = half_power * (stereo[2 * i] - stereo[2 * i + 1]);
  }
  const auto mid = energies_below(mid_);
  const auto side = energies_below(side_);
  for (std::size_t band = 0; band < band_count; ++band) {
    moment.mid[band] = energy_in_band(mid, band);
    moment.side[band] = energy_in_band(side, band);
  }

  const double weight = std::sqrt(mid.back() + side.back());
  weight_sum_ += weight;
  for (std::size_t cell = 0; cell < level_sums_.size(); ++cell) {
    const double low = static_cast<double>(cell) * mix::cell_width;
    const double high = low + mix::cell_width;
    level_sums_[cell] +=
        weight * mix::decibels(energy_between(mid, low, high) + energy_between(side, low, high));
  }
}

std::vector<float> Spectra::usual() const {
  std::vector<float> levels;
  for (const double sum : level_sums_)
    levels.push_back(weight_sum_ > 0 ? static_cast<float>(sum / weight_sum_) : 0);
  return levels;
}

}  // namespace earmark::meter
