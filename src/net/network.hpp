#pragma once

#include <span>

#include "dsp/filterbank.hpp"
#include "dsp/fourier.hpp"
#include "dsp/spectrum.hpp"
#include "net/shape.hpp"
#include "net/weights.hpp"

namespace earmark::net {

/// What the network makes of one patch.
struct Activations {
  Vector pooled, units, tags;
};

/// What the network hears of a mel spectrogram: its logarithm, in units of 10 dB.
Matrix log_of(const MatrixView& mel);

/// musicnn, pruned. It keeps its working memory, so each thread needs its own.
class Network {
 public:
  /// With the weights that are installed with the library.
  Network();

  /// The mel spectrogram, bands by frames, of patch_samples at sample_rate. It is a power, raised so that
  /// silence is 1.
  Matrix mel(std::span<const float> patch);

  Activations run(const Matrix& log_mel);

 private:
  void transform_input();
  Index run_timbral(const Weights::Layer& layer, Index filter_width, Index channel);
  Index run_temporal(const Weights::Layer& layer, Index channel);
  Index store_first_stage(const Weights::Layer& layer, Index channel);
  void run_middle(std::size_t stage);

  Weights weights_;
  dsp::Spectrum spectrum_;
  dsp::Filterbank filterbank_;

  using Direction = dsp::Fourier::Direction;
  dsp::Fourier over_bands_{bands, Direction::forward};
  dsp::Fourier back_to_bands_{bands, Direction::inverse};
  dsp::Fourier over_frames_{circle, Direction::forward};
  dsp::Fourier back_to_frames_{circle, Direction::inverse};

  // A column for each frame, between margins of zeros.
  Matrix input_;         ///< a row for each band, and as many of zeros for their imaginary parts
  Matrix band_spectra_;  ///< rows: bin, Re or Im
  std::array<Matrix, 4> stages_;

  // A column for each band. The lower half are taken as real parts, and the upper half as imaginary.
  Matrix input_by_frame_;
  dsp::AlignedRows frame_spectra_;

  // What a layer works out on its way.
  dsp::AlignedRows products_;
  Matrix sums_;
};

}  // namespace earmark::net
