#pragma once

#include "earmark/track_index.hpp"
#include "library/library.hpp"

/// What an index works out by comparing the sound of all its tracks.
namespace earmark::index {

struct Layout {
  std::vector<MapPoint> points;  ///< without their genres
  std::vector<std::vector<TrackId>> duplicates;
};

/// `lengths` has the tracks to take, with their seconds.
Layout layout_of(library::Library& library, const std::unordered_map<TrackId, double>& lengths,
                 const Settings& settings);

std::vector<std::pair<TrackId, float>> neighbours_of(const Track& track, std::size_t count,
                                                     library::Library& library, const Settings& settings);

}  // namespace earmark::index
