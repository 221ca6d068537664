#pragma once

#include "mix/hearing.hpp"

namespace earmark::mix {

/// In Hz: where the spectrum falls more steeply than music does by itself, and stays down.
std::optional<float> cutoff_of(const Hearing& hearing);

/// The cutoff, or else half of the rate.
float bandwidth_of(const Hearing& hearing);

/// In Hz: where a track begins to fall away from another version of itself, as by a gentle low-pass filter.
std::optional<float> roll_off(const Hearing& track, const Hearing& version);

}  // namespace earmark::mix
