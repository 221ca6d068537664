#pragma once

#include "features/musicnn.hpp"

namespace earmark::features {

/// One row for each stretch of a track that is not silent: its start and end in seconds, its musicnn
/// features, and the groove features of the half minute or so around it. Stretches last 6 s, or as much
/// longer as keeps them to 64.
extern const FeatureSet timeline;

inline constexpr int start_column = 0;
inline constexpr int end_column = 1;
inline constexpr int first_musicnn_column = 2;
inline constexpr int first_groove_column = first_musicnn_column + musicnn_columns;

}  // namespace earmark::features
