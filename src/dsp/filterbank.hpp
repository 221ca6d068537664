#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace earmark::dsp {

/// Overlapping triangular bands over the bins of a spectrum.
class Filterbank {
 public:
  /// It rises from `low` to its height at `peak`, and falls to `high`. Those three are in bins.
  struct Triangle {
    double low, peak, high, height;
  };

  explicit Filterbank(std::span<const Triangle> bands);

  /// Band i has its corners at edges i to i + 2.
  Filterbank(std::span<const double> edges, std::span<const double> heights);

  /// A row for each band, from a row for each bin.
  Matrix apply(const Matrix& power) const;

 private:
  struct Weight {
    Index band, bin;
    float value;
  };
  Index bands_;
  std::vector<Weight> weights_;
};

/// The edges in Hz of Slaney's mel bands, which are linear below 1 kHz, from 0 Hz to half the rate.
std::vector<double> slaney_edges(int bands, int rate);

/// Those bands, each of unit area.
Filterbank slaney_bands(int bands, int rate, int fft_size);

/// HTK's mel bands (each of unit height, with edges on whole bins), from 0 Hz to half the rate.
Filterbank htk_bands(int bands, int rate, int fft_size);

}  // namespace earmark::dsp
