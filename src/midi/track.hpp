#pragma once

#include "midi/events.hpp"

namespace earmark::midi {

struct TrackEnd {
  double tick = 0;
  std::string_view damage;  ///< what is wrong with the track, such as "is cut short", or empty
  bool is_marked = false;   ///< whether it came to an end-of-track event
};

/// Adds the events of a track that begins at `tick`, as far as its bytes make sense. They point into `body`.
TrackEnd read_track(std::string_view body, double tick, Events& events);

}  // namespace earmark::midi
