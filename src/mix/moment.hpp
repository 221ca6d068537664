#pragma once

#include <span>

#include "earmark/producer.hpp"

namespace earmark::mix {

inline constexpr float silent_loudness = -70;  ///< LUFS: the absolute gate of BS.1770

/// Between a ratio of powers and dB. No power is -200 dB.
float decibels(double ratio);
double power_of(double decibels);

/// Some neighbouring bands, by their places among those of `band_edges`.
struct Bands {
  std::size_t first = 0;
  std::size_t end = band_count;

  float low() const { return band_edges[first]; }  ///< Hz
  float high() const { return band_edges[end]; }
};

/// Some time of a track, as it plays on two loudspeakers. Its energies are mean squares times seconds, so
/// moments add up to longer ones.
struct Moment {
  float seconds = 0;
  float weighted = 0;  ///< the energy that loudness goes by
  float left = 0, right = 0;
  float at_peak = 0;  ///< the energy that a channel would have if it stayed at the peak of each second
  float clipped = 0;  ///< seconds, as a mean over the channels
  ByBand<float> mid = {}, side = {};  ///< of (L + R) / √2 and (L - R) / √2

  Moment& operator+=(const Moment& other);

  float loudness() const;            ///< LUFS
  float crest() const;               ///< dB
  float clipped_percentage() const;  ///< of the samples
  float pan() const;                 ///< the right over the left, in dB

  float balance(Bands bands) const;           ///< their level, in dB from the loudness
  float mid_balance(Bands bands) const;       ///< the same for what is left of them in mono
  float side_level(Bands bands = {}) const;   ///< the side over the mid, in dB
  float side_share(Bands bands = {}) const;   ///< from 0 to 1
  float correlation(Bands bands = {}) const;  ///< of left and right
  float mono_loss(Bands bands = {}) const;    ///< dB
  bool is_mono() const;
};

Moment sum_of(std::span<const Moment> moments);

}  // namespace earmark::mix
