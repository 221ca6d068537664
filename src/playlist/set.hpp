#pragma once

#include "playlist/set_costs.hpp"

/// Sets for a DJ: lists that can be mixed, or whose energy follows an arc.
namespace earmark::playlist {

/// Some of at most `largest_set` candidates, in an order that makes a good set. Those that cost less than
/// nothing are seeds: the first opens the set, and the others are spread along it.
Indices choose_set(std::span<const Sound> tracks, std::span<const Candidate> candidates, Limits limits,
                   Shape shape);

/// The same, from as much of a shortlist of all the candidates as it takes to find a smooth set.
Indices find_set(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits, Shape shape,
                 float duplicate_distance, const Sieve& sieve);

/// The same tracks, at most `largest_set`, in an order that is no worse.
Indices in_set_order(std::span<const Sound> tracks, const Indices& chosen, Shape shape, bool keep_first);

std::size_t rough_steps(std::span<const Sound> tracks, const Indices& set);

}  // namespace earmark::playlist
