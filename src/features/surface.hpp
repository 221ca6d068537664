#pragma once

#include "features/feature_set.hpp"

namespace earmark::features {

/// The first paper's 18 features, at 8 kHz: a row for each of the track's middle 30 seconds.
extern const FeatureSet surface;

/// The 13 of them that the paper selected.
extern const FeatureSet surface13;

}  // namespace earmark::features
