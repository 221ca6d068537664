#pragma once

#include <optional>
#include <vector>

#include "features/feature_set.hpp"
#include "mix/moment.hpp"
#include "os/stamp.hpp"

namespace earmark::mix {

inline constexpr int blocks_a_second = 10;  ///< of an envelope
inline constexpr float cell_width = 100;    ///< Hz, of a spectrum

/// All that the meters took from a track. Every measure, fault and finding is worked out from this.
struct Hearing {
  int rate = 0;  ///< Hz
  int channels = 0;
  bool is_lossless = false;
  int file_mark = 0;  ///< `mark_of` the file that was heard

  float loudness = 0;        ///< LUFS
  float loudness_range = 0;  ///< LU
  float true_peak = 0;       ///< dBTP

  std::vector<Moment> moments;  ///< of one length but for the last: a second, or more in a long track
  std::vector<float> spectrum;  ///< the usual level of each cell from 0 Hz up, in dB
  std::vector<float> envelope;  ///< the loudness of each block of the first minutes, in LUFS

  /// How much louder it plays than it meters, in dB. One channel comes from both loudspeakers.
  float playing_gain() const { return channels == 1 ? decibels(2) : 0; }

  /// The sum of the moments, less the seconds that are too quiet to count towards its loudness.
  Moment whole() const;
};

/// A recording's fingerprint reads only samples of a file, and misses a short touch-up of a mix. This tells
/// whether a stored hearing is of the very file.
int mark_of(const os::Stamp& stamp);

/// The name under which the library asks for hearings and keeps them. It needs all of a file's channels, and
/// so is no set that a model can use.
extern const features::FeatureSet hearing_set;

std::vector<float> packed(const Hearing& hearing);

/// Nothing if the numbers are damaged.
std::optional<Hearing> unpacked(std::span<const float> numbers);

/// Without its tempo and key.
Mix measures_of(const Hearing& hearing);

}  // namespace earmark::mix
