#pragma once

#include "dsp/spectrum.hpp"
#include "mix/moment.hpp"

namespace earmark::meter {

/// The energy of the mid and the side by band, and the usual spectrum of both.
class Spectra {
 public:
  explicit Spectra(int rate);

  /// Takes about a second of interleaved left and right, and fills in a moment's bands.
  void add(std::span<const float> stereo, mix::Moment& moment);

  /// In dB for each cell. It is a mean of levels and not of powers, so that a click does not hide a cutoff.
  std::vector<float> usual() const;

 private:
  std::vector<double> energies_below(std::vector<float>& pending);
  double energy_between(const std::vector<double>& energies_below, double low, double high) const;
  float energy_in_band(const std::vector<double>& energies_below, std::size_t band) const;

  int rate_;
  Index hop_;
  int size_;  ///< of a transform
  dsp::Spectrum spectrum_;
  std::vector<float> mid_, side_;  ///< samples that are yet to be transformed
  std::vector<double> level_sums_;
  double weight_sum_ = 0;
};

}  // namespace earmark::meter
