#pragma once

#include "word/store.hpp"
#include "yours/roster.hpp"

namespace earmark::yours {

/// Tracks that were probably tagged in one go: those with one tag of an album, or else of an artist.
struct Lot {
  Key key = 0;
  Key group = 0;
  std::vector<int> labels;
  std::vector<TrackId> ids;
  bool is_said = false;  ///< its labels come from corrections, and not from a tag
};

/// The tracks that have a genre tag or a corrected genre.
struct Lots {
  word::Labels labels;  ///< in the person's terms
  std::vector<Lot> lots;
  std::size_t tagged = 0;  ///< tracks
  Key tags = 0;            ///< a hash of which track has which tag
};

/// The lots of one artist are next to each other.
Lots lots_in(const Roster& roster, const word::Store& store);

}  // namespace earmark::yours
