#pragma once

#include <span>
#include <vector>

#include "features/feature_set.hpp"

namespace earmark::features {

/// An analysis for each of some sets for audio. Those that are made from patches decode them once, together.
std::vector<Analysis> hear(audio::Sound& sound, std::span<const FeatureSet* const> sets, bool whole);

}  // namespace earmark::features
