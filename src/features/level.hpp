#pragma once

#include <span>

#include "base/matrix.hpp"
#include "earmark/status.hpp"

namespace earmark::features {

/// A shorter recording is too-short for every feature set. It is one patch of the network.
inline constexpr double shortest_seconds = 2.992;

/// -90 dB of full scale: a little above the dither of a 16-bit file.
inline constexpr float silent_level = 3e-5f;

/// The RMS to which each patch is brought: typical of what the network was trained on.
inline constexpr float standard_level = 0.14f;

/// About the mean, so that a constant offset is no sound.
inline float level_of(std::span<const float> samples) { return deviation(as_vector(samples)); }

inline Status status_of(std::span<const float> samples, double seconds) {
  if (seconds < shortest_seconds || samples.empty()) return Status::too_short;
  return level_of(samples) < silent_level ? Status::silent : Status::ok;
}

}  // namespace earmark::features
