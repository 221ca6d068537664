#include "mix/moment.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earmark::mix {
namespace {

constexpr double least_power = 1e-20;
constexpr float widest_ratio = 90;      // dB; beyond it, one of two energies is rounding noise
constexpr float mono_side_level = -45;  // dB; dither and codecs leave a little in the side

double energy_in(const ByBand<float>& energies, Bands bands) {
  return std::accumulate(energies.begin() + bands.first, energies.begin() + bands.end, least_power);
}

float level_over(double energy, double other) {
  return std::clamp(decibels((energy + least_power) / (other + least_power)), -widest_ratio, widest_ratio);
}

}  // namespace

float decibels(double ratio) { return static_cast<float>(10 * std::log10(std::max(ratio, least_power))); }

double power_of(double decibels) { return std::pow(10, decibels / 10); }

Moment& Moment::operator+=(const Moment& other) {
  seconds += other.seconds;
  weighted += other.weighted;
  left += other.left;
  right += other.right;
  at_peak += other.at_peak;
  clipped += other.clipped;
  for (std::size_t band = 0; band < band_count; ++band) {
    mid[band] += other.mid[band];
    side[band] += other.side[band];
  }
  return *this;
}

float Moment::loudness() const {
  return seconds > 0 ? std::max(decibels(weighted / seconds), silent_loudness) : silent_loudness;
}

float Moment::crest() const { return level_over(at_peak, std::midpoint(left, right)); }

float Moment::clipped_percentage() const { return seconds > 0 ? 100 * clipped / seconds : 0; }

float Moment::pan() const { return level_over(right, left); }

float Moment::balance(Bands bands) const {
  return level_over(energy_in(mid, bands) + energy_in(side, bands), weighted);
}

float Moment::mid_balance(Bands bands) const { return level_over(energy_in(mid, bands), weighted); }

float Moment::side_level(Bands bands) const {
  return level_over(energy_in(side, bands), energy_in(mid, bands));
}

float Moment::side_share(Bands bands) const {
  if (balance(bands) <= -widest_ratio) return 0;
  return static_cast<float>(energy_in(side, bands) / (energy_in(mid, bands) + energy_in(side, bands)));
}

float Moment::correlation(Bands bands) const {
  // The mid less the side is twice the product of left and right.
  const double product = 1 - 2 * side_share(bands);
  const double evenness = 2 * std::sqrt(static_cast<double>(left) * right) / (left + right + least_power);
  return evenness > 0 ? static_cast<float>(std::clamp(product / evenness, -1.0, 1.0)) : 0;
}

float Moment::mono_loss(Bands bands) const { return level_over(1, 1 - side_share(bands)); }

bool Moment::is_mono() const { return side_level() < mono_side_level; }

Moment sum_of(std::span<const Moment> moments) {
  Moment sum;
  for (const auto& moment : moments) sum += moment;
  return sum;
}

}  // namespace earmark::mix
