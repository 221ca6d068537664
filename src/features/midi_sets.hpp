#pragma once

#include "features/feature_set.hpp"

namespace earmark::features {

/// melody() and score() of a MIDI file's notes.
extern const FeatureSet composition_set, melody_set, score_set;

}  // namespace earmark::features
