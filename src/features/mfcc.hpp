#pragma once

#include "features/feature_set.hpp"

/// 13 MFCCs with their delta and acceleration, as in the second paper.
namespace earmark::features {

/// Their means and deviations, over the middle half minute or the whole track.
extern const FeatureSet mfcc;

/// Every frame of the middle 30 seconds, in one row. A shorter track is repeated to fill it.
extern const FeatureSet mfcc_flat;

}  // namespace earmark::features
