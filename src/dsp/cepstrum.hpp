#pragma once

#include "dsp/filterbank.hpp"
#include "dsp/spectrum.hpp"

namespace earmark::dsp {

/// MFCCs as python_speech_features computes them by default, which the second paper used: at 16 kHz, frames
/// of 25 ms every 10 ms, 26 bands, a lifter of 22, and the log energy in place of the first coefficient.
class Cepstrum {
 public:
  static constexpr int rate = 16000, frame = 400, hop = 160, coefficients = 13;

  Cepstrum();

  /// A row for each coefficient, and a column for each whole frame. Samples are from -1 to 1.
  Matrix of(std::span<const float> samples);

 private:
  Spectrum spectrum_;
  Filterbank filterbank_;
  Matrix cosines_;
};

}  // namespace earmark::dsp
