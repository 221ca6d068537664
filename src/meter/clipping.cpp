#include "meter/clipping.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earmark::meter {
namespace {

constexpr Index chunk_size = 32;      // samples that are passed over together
constexpr float near_peak = 0.4f;     // as a share of the peak; lower samples are not looked at
constexpr float lowest_peak = 1e-3f;  // below it, the steps of 16 bits look like flat tops
constexpr float bins_an_octave = 48;

std::size_t bin_of(float height) {
  return static_cast<std::size_t>(bins_an_octave * std::log2(height / (near_peak * lowest_peak)));
}

float height_of(std::size_t bin) {
  return near_peak * lowest_peak * std::exp2(static_cast<float>(bin) / bins_an_octave);
}

}  // namespace

/// The length of the flat top that begins at this sample, or 0. The waveform must run into it at a slope,
/// since the crest of a low note is nearly flat too.
Index Clipping::flat_top_at(std::span<const float> samples, Index at) const {
  constexpr Index shortest = 3;
  constexpr float ripple = 1e-4f;       // of full scale: dither in 16 bits
  constexpr float least_slope = 4e-3f;  // as a share of the height, over two samples
  const float top = samples[at];
  const auto is_flat = [&](Index other) {
    return other < std::ssize(samples) &&
           std::abs(samples[other] - top) <= ripple * std::min(1.0f, 4 * peak_);
  };
  if (at < 2 * channels_ || !is_flat(at + channels_) || is_flat(at - channels_)) return 0;
  Index length = 2;
  while (is_flat(at + length * channels_)) ++length;
  const bool is_abrupt = 1 - samples[at - 2 * channels_] / top > least_slope;
  return length >= shortest && is_abrupt ? length : 0;
}

void Clipping::add(std::span<const float> samples) {
  constexpr float near_top = 0.9f;  // as a share of the second's peak; the two polarities may clip unevenly
  const auto all = as_vector(samples);
  auto& second = seconds_.emplace_back(Second{.peak = all.cwiseAbs().maxCoeff()});
  samples_ += static_cast<double>(samples.size());
  peak_ = std::max(peak_, second.peak);
  if (peak_ < lowest_peak) return;
  histogram_.resize(bin_of(peak_) + 1);

  const float least = near_peak * peak_;
  for (Index first = 0; first < all.size() && second.peak > least; first += chunk_size) {
    const Index end = std::min(first + chunk_size, all.size());
    if (all.segment(first, end - first).cwiseAbs().maxCoeff() <= least) continue;
    for (Index at = first; at < end; ++at) {
      const float height = std::abs(samples[at]);
      if (height <= least) continue;
      ++histogram_[bin_of(height)];
      if (height > near_top * second.peak) second.flat += static_cast<float>(flat_top_at(samples, at));
    }
  }
}

/// In music, samples get rarer with height. This finds heights that have more than those just below them.
Clipping::Pile Clipping::find_pile() const {
  constexpr std::size_t width = 4;     // bins: half a dB
  constexpr double least_ratio = 1.5;  // to the bins below
  constexpr double fewest = 200;       // samples; fewer pile up by chance
  constexpr double most_below = 0.04;  // as a share of all samples; a steady tone lingers near its crests
  Pile best;
  if (histogram_.empty()) return best;
  const auto sum_from = [&](std::size_t bin) {
    const auto bins = std::span(histogram_).subspan(bin, std::min(width, histogram_.size() - bin));
    return std::reduce(bins.begin(), bins.end());
  };
  for (auto bin = bin_of(near_peak * peak_) + 2 * width + 1; bin < histogram_.size(); ++bin) {
    const double inside = sum_from(bin);
    const double below = std::min(sum_from(bin - width), sum_from(bin - 2 * width));
    const double excess = inside - below;
    const bool is_pile = inside > least_ratio * below && excess > fewest && below < most_below * samples_;
    if (is_pile && excess > best.samples)
      best = {.height = height_of(bin), .samples = static_cast<float>(excess)};
  }
  return best;
}

std::vector<float> Clipping::counts() const {
  std::vector<float> flat;
  for (const auto& second : seconds_) flat.push_back(second.peak > near_peak * peak_ ? second.flat : 0);
  const auto pile = find_pile();
  if (2 * as_vector(flat).sum() >= pile.samples) return flat;

  const auto reaches = [&](const Second& second) { return second.peak >= pile.height; };
  const float share = pile.samples / static_cast<float>(std::ranges::count_if(seconds_, reaches));
  std::vector<float> piled;
  for (const auto& second : seconds_) piled.push_back(reaches(second) ? share : 0);
  return piled;
}

}  // namespace earmark::meter
