#pragma once

#include <span>

#include "base/matrix.hpp"

namespace earmark::features {

/// A shorter recording is too-short for every feature set. It is one patch of the network.
inline constexpr double shortest_seconds = 2.992;

/// -90 dB of full scale: a little above the dither of a 16-bit file.
inline constexpr float silent_level = 3e-5f;

/// The root mean square about the mean, so that a constant offset is no sound.
inline float level_of(std::span<const float> samples) {
  const auto values = as_vector(samples).array();
  return std::sqrt((values - values.mean()).square().mean());
}

}  // namespace earmark::features
