#include "meter/loudness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mix/hearing.hpp"

namespace earmark::meter {
namespace {

using mix::blocks_a_second;

int channel_for(audio::Speaker speaker) {
  using enum audio::Speaker;
  if (speaker == subwoofer) return EBUR128_UNUSED;
  // It weights all in front alike, and all at the sides alike.
  return speaker == left_surround || speaker == right_surround ? EBUR128_LEFT_SURROUND : EBUR128_CENTER;
}

double mean_of(const std::vector<double>& values) {
  return values.empty() ? 0 : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

Ebur128 make_ebur128(std::size_t channels, int rate, int mode) {
  auto* state = ebur128_init(static_cast<unsigned>(channels), rate, mode);
  if (state == nullptr) throw Error("it has more than the limit of 64 channels");
  return {state, [](ebur128_state* used) { ebur128_destroy(&used); }};
}

Loudness::Loudness(std::span<const audio::Speaker> speakers, int rate)
    : state_(make_ebur128(speakers.size(), rate, EBUR128_MODE_M)),
      block_frames_((rate + blocks_a_second / 2) / blocks_a_second) {
  for (unsigned i = 0; i < speakers.size(); ++i)
    ebur128_set_channel(state_.get(), i, channel_for(speakers[i]));
}

double Loudness::add(std::span<const float> samples) {
  constexpr unsigned long block_milliseconds = 1000 / blocks_a_second;
  const auto block_size = static_cast<std::size_t>(block_frames_) * state_->channels;
  double energy = 0;
  for (; samples.size() >= block_size; samples = samples.subspan(block_size)) {
    double loudness = 0;
    ebur128_add_frames_float(state_.get(), samples.data(), block_frames_);
    ebur128_loudness_window(state_.get(), block_milliseconds, &loudness);
    powers_.push_back(static_cast<float>(mix::power_of(loudness)));
    energy += powers_.back() / blocks_a_second;
  }
  return energy;
}

/// The powers of the windows of this many blocks that are not silent, nor `gate` LU below the mean of those.
std::vector<double> Loudness::gated_windows(std::size_t blocks, double gate) const {
  std::vector<double> windows;
  for (std::size_t first = 0; first + blocks <= powers_.size(); ++first) {
    const auto window = std::span(powers_).subspan(first, blocks);
    windows.push_back(std::accumulate(window.begin(), window.end(), 0.0) / static_cast<double>(blocks));
  }
  const auto drop_below = [&](double least) {
    std::erase_if(windows, [&](double power) { return power < least; });
  };
  drop_below(mix::power_of(mix::silent_loudness));
  drop_below(mean_of(windows) / mix::power_of(gate));
  return windows;
}

float Loudness::integrated() const {
  constexpr std::size_t momentary_blocks = 4;
  constexpr double gate = 10;
  return std::max(mix::decibels(mean_of(gated_windows(momentary_blocks, gate))), mix::silent_loudness);
}

float Loudness::range() const {
  constexpr std::size_t short_term_blocks = 30;
  constexpr double gate = 20;
  constexpr double low_share = 0.1;
  constexpr double high_share = 0.95;
  auto windows = gated_windows(short_term_blocks, gate);
  if (windows.empty()) return 0;
  std::ranges::sort(windows);
  const auto at = [&](double share) {
    return windows[std::lround(share * static_cast<double>(windows.size() - 1))];
  };
  return mix::decibels(at(high_share) / at(low_share));
}

}  // namespace earmark::meter
