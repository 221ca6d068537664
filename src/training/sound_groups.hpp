#pragma once

#include <span>

#include "base/matrix.hpp"
#include "neighbours/duplicates.hpp"

namespace earmark::training {

/// Appends a row for join_by_sound, from a track's musicnn features.
void add_sound(std::span<const float> features, std::vector<float>& sounds);

/// Joins the groups that sound more alike than their labels explain, as pieces of one song or songs of one
/// artist do. It looks only at the `chosen` examples, and never joins two groups that both have a name.
void join_by_sound(std::span<const float> sounds, const Matrix& targets, const Indices& chosen,
                   const std::vector<bool>& is_named, neighbours::Partition& groups);

}  // namespace earmark::training
