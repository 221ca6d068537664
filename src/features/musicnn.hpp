#pragma once

#include "features/feature_set.hpp"
#include "features/texture.hpp"
#include "net/shape.hpp"

namespace earmark::features {

/// One row a track, averaged over its patches: the network's pooled channels, units and tags, then the
/// texture.
extern const FeatureSet musicnn;

inline constexpr int first_unit_column = net::pooled_size;
inline constexpr int first_tag_column = first_unit_column + net::unit_count;
inline constexpr int first_texture_column = first_tag_column + net::tag_names.size();
inline constexpr int musicnn_columns = first_texture_column + texture::columns;

}  // namespace earmark::features
