#pragma once

#include <span>
#include <vector>

#include "features/feature_set.hpp"

namespace earmark::features {

/// An analysis for each of some sets for audio. Those that are made from patches decode them once, together.
std::vector<Analysis> hear(audio::Sound& sound, std::span<const FeatureSet* const> sets, bool whole);

/// The stretches that `hear` reads first, unless it hears all of the sound. Times are in seconds.
struct Excerpts {
  std::vector<double> starts;
  double seconds = 0;
};
Excerpts excerpts_of(audio::Sound& sound, std::span<const FeatureSet* const> sets, bool whole);

}  // namespace earmark::features
