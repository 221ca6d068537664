#pragma once

#include <algorithm>
#include <cmath>

#include "audio/sound.hpp"

namespace earmark::audio {

/// A part of a sound, as if it were a recording of its own. Times are in seconds.
class Stretch final : public Sound {
 public:
  Stretch(Sound& whole, double start, double end) : whole_(whole), start_(start), end_(end) {}

  double seconds() override { return end_ - start_; }

  std::size_t read(int rate, std::int64_t start, std::span<float> out) override {
    const std::int64_t first = std::llround(start_ * rate) + start;
    const std::int64_t left = std::llround(end_ * rate) - first;
    if (left <= 0) return 0;
    return whole_.read(rate, first, out.first(std::min<std::size_t>(left, out.size())));
  }

 private:
  Sound& whole_;
  double start_;
  double end_;
};

}  // namespace earmark::audio
