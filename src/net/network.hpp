#pragma once

#include <span>

#include "dsp/filterbank.hpp"
#include "dsp/spectrum.hpp"
#include "net/shape.hpp"
#include "net/weights.hpp"

namespace earmark::net {

/// What the network makes of one patch.
struct Activations {
  Vector pooled, units, tags;
};

/// musicnn, pruned. It keeps its working memory, so each thread needs its own.
class Network {
 public:
  /// With the weights that are installed with the library.
  Network();

  /// The log-mel spectrogram, bands by frames, of patch_samples at sample_rate.
  Matrix log_mel(std::span<const float> patch);

  Activations run(const Matrix& log_mel);

 private:
  Index run_timbral(const Weights::Timbral& timbral, Index channel);
  Index run_temporal(const Weights::Layer& layer, Index channel);
  void store_first_stage(const Weights::Layer& layer, Index filter, const Vector& highest, Index channel);
  void run_middle(std::size_t stage);

  Weights weights_;
  dsp::Spectrum spectrum_;
  dsp::Filterbank filterbank_;

  // A row a band or channel, with the frames between margins of zeros.
  Matrix input_, transformed_;
  std::array<Matrix, 4> stages_;

  // The same without margins: what a layer works out on its way.
  Matrix spectra_, even_, odd_, sums_;
};

}  // namespace earmark::net
