#pragma once

#include "audio/sound.hpp"

namespace earmark::audio {

/// Interleaved samples in memory, which must outlive this. They are mixed and resampled as a file's would be.
class Samples final : public Sound {
 public:
  Samples(std::span<const float> samples, int channels, int rate);

  double seconds() override;
  std::size_t read(int rate, std::int64_t start, std::span<float> out) override;

 private:
  std::span<const float> samples_;
  int channels_;
  int rate_;  ///< in Hz
};

}  // namespace earmark::audio
