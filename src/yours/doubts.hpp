#pragma once

#include "yours/learner.hpp"

namespace earmark::yours {

/// Some tracks whose genre tag is probably wrong.
struct Suspect {
  std::vector<TrackId> ids;
  std::string tag;
  Guess guess;
  float probability = 0;
};

/// Holds each album's tag against what the tags and corrections of other artists teach. The surest come
/// first.
std::vector<Suspect> suspects(Learner& learner);

}  // namespace earmark::yours
