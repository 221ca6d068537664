#pragma once

#include <ebur128.h>

#include <memory>
#include <span>
#include <vector>

#include "audio/channels.hpp"

namespace earmark::meter {

using Ebur128 = std::shared_ptr<ebur128_state>;

/// `mode` is a set of libebur128's flags.
Ebur128 make_ebur128(std::size_t channels, int rate, int mode);

/// Loudness by ITU-R BS.1770 and EBU Tech 3342. libebur128 weights the samples, and gives the power of each
/// block of 100 ms. The gates work on those, since its own would add up every sample seven times more.
class Loudness {
 public:
  Loudness(std::span<const audio::Speaker> speakers, int rate);

  std::int64_t block_frames() const { return block_frames_; }

  /// Takes interleaved frames, in whole blocks but for the last, and gives their weighted energy.
  double add(std::span<const float> samples);

  const std::vector<float>& block_powers() const { return powers_; }
  float integrated() const;  ///< LUFS
  float range() const;       ///< LU

 private:
  std::vector<double> gated_windows(std::size_t blocks, double gate) const;

  Ebur128 state_;
  std::int64_t block_frames_;
  std::vector<float> powers_;
};

}  // namespace earmark::meter
