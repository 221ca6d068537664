#pragma once

#include "features/feature_set.hpp"

namespace earmark::features {

/// One row a track, for its tempo and key: the candidates of rhythm.hpp, and then the profiles of
/// harmony.hpp.
extern const FeatureSet groove;

}  // namespace earmark::features
