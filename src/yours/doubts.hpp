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

/// Finds label noise: it checks each album's tag against a fit to the tags and corrections of the other
/// artists. The surest come first.
std::vector<Suspect> suspects(Learner& learner);

}  // namespace earmark::yours
