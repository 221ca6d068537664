#pragma once

#include "features/musicnn.hpp"

namespace earmark::features {

/// One row for each stretch of a track that is not silent: its musicnn features, then its start and end in
/// seconds. Stretches last 6 s, or as much longer as keeps them to 64.
extern const FeatureSet timeline;

inline constexpr int start_column = musicnn_columns, end_column = start_column + 1;

}  // namespace earmark::features
