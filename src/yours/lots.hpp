#pragma once

#include "word/store.hpp"
#include "yours/roster.hpp"

namespace earmark::yours {

/// Tracks that were probably tagged in one go: those of one album that share a tag. Without an album, it is
/// those of one artist.
struct Lot {
  Hash key = 0;
  Hash group = 0;  ///< see Roster::Entry::group
  std::vector<int> labels;
  std::vector<TrackId> ids;
  bool is_said = false;  ///< its labels come from corrections, and not from a tag
};

/// The tracks that have a genre tag or a corrected genre.
struct Lots {
  word::Labels labels;  ///< in the person's terms
  std::vector<Lot> lots;
  std::size_t tagged = 0;  ///< tracks
  Hash tags = 0;           ///< a hash of which track has which tag
};

/// The lots of one artist are next to each other.
Lots lots_in(const Roster& roster, const word::Store& store);

}  // namespace earmark::yours
