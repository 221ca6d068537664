#include "meter/true_peak.hpp"

#include <algorithm>

#include "mix/moment.hpp"

namespace earmark::meter {
namespace {

constexpr Index chunk_frames = 64;
constexpr Index margin_frames = 24;          // the length of libebur128's longest interpolator
constexpr std::size_t most_oversampled = 8;  // chunks in a second

// As shares of the highest peak so far. Below these, a chunk cannot pass it.
constexpr float least_sample = 0.6f;
constexpr float least_estimate = 0.9f;

}  // namespace

TruePeak::TruePeak(std::size_t channels, int rate)
    : state_(make_ebur128(channels, rate, EBUR128_MODE_TRUE_PEAK)),
      channels_(static_cast<Index>(channels)),
      pending_(margin_frames * channels) {}

/// The highest of a chunk's samples and of the points half way between them.
float TruePeak::estimate(Index first) const {
  constexpr float taps[] = {0.610f, -0.143f, 0.033f};  // of a windowed sinc, from its middle outwards
  const auto shifted = [&](Index frames) {
    return as_vector(pending_).segment(first + frames * channels_, chunk_frames * channels_).array();
  };
  const float sample = shifted(0).abs().maxCoeff();
  if (sample < least_sample * highest_) return sample;
  const auto between = taps[0] * (shifted(0) + shifted(1)) + taps[1] * (shifted(-1) + shifted(2)) +
                       taps[2] * (shifted(-2) + shifted(3));
  return std::max(sample, between.abs().maxCoeff());
}

float TruePeak::oversampled(Index first) {
  // The first margin flushes out the chunk before, and the second makes up for the interpolator's delay.
  ebur128_add_frames_float(state_.get(), &pending_[first - margin_frames * channels_], margin_frames);
  ebur128_add_frames_float(state_.get(), &pending_[first], chunk_frames + margin_frames);
  double highest = 0;
  for (unsigned channel = 0; channel < channels_; ++channel) {
    double peak = 0;
    ebur128_prev_true_peak(state_.get(), channel, &peak);
    highest = std::max(highest, peak);
  }
  return static_cast<float>(highest);
}

void TruePeak::add(std::span<const float> samples) {
  struct Chunk {
    float estimate;
    Index first;  ///< among the pending samples
  };
  pending_.insert(pending_.end(), samples.begin(), samples.end());
  const Index margin = margin_frames * channels_;
  const Index size = chunk_frames * channels_;
  std::vector<Chunk> chunks;
  Index first = margin;
  for (; first + size + margin <= std::ssize(pending_); first += size) {
    const float height = estimate(first);
    if (height > least_estimate * highest_) chunks.push_back({.estimate = height, .first = first});
  }
  std::ranges::sort(chunks, std::greater(), &Chunk::estimate);
  chunks.resize(std::min(chunks.size(), most_oversampled));
  for (const auto& chunk : chunks) highest_ = std::max(highest_, oversampled(chunk.first));
  pending_.erase(pending_.begin(), pending_.begin() + first - margin);
}

float TruePeak::finish() {
  add(std::vector<float>((chunk_frames + margin_frames) * channels_));
  return mix::decibels(static_cast<double>(highest_) * highest_);
}

}  // namespace earmark::meter
