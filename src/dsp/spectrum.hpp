#pragma once

#include <memory>
#include <span>

#include "base/matrix.hpp"

struct AVTXContext;

namespace earmark::dsp {

/// Short-time power spectra.
class Spectrum {
 public:
  /// Frames are as long as `window`, and are padded with zeros to `size`, a power of two.
  Spectrum(const Vector& window, int size);

  /// Squared magnitudes: size / 2 + 1 rows, and a column for each whole frame that starts at a multiple of
  /// `hop`.
  Matrix power(std::span<const float> samples, Index hop);

 private:
  Vector half_window_;
  int size_;
  std::shared_ptr<AVTXContext> context_;
  void (*transform_)(AVTXContext*, void*, void*, std::ptrdiff_t) = nullptr;
  std::unique_ptr<float[], void (*)(void*)> in_, out_;  // aligned as FFmpeg needs
};

/// The periodic Hann window.
Vector hann(Index length);

}  // namespace earmark::dsp
