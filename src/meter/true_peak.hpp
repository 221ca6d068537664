#pragma once

#include "base/matrix.hpp"
#include "meter/loudness.hpp"

namespace earmark::meter {

/// The highest point of the waveform, between samples too. libebur128 oversamples only the few chunks that a
/// rough estimate puts highest, since oversampling all would take longer than all the other meters.
class TruePeak {
 public:
  TruePeak(std::size_t channels, int rate);

  /// Takes about a second of interleaved frames.
  void add(std::span<const float> samples);

  /// In dBTP, after the last frames.
  float finish();

 private:
  float estimate(Index first) const;
  float oversampled(Index first);

  Ebur128 state_;
  Index channels_;
  std::vector<float> pending_;  ///< a margin that has been looked at, and then samples that have not
  float highest_ = 0;
};

}  // namespace earmark::meter
