#pragma once

#include <functional>

#include "yours/learner.hpp"

/// Pool-based active learning: which tracks to ask the person about.
namespace earmark::yours {

/// What the learner makes of some tracks, a row for each.
struct Pool {
  std::vector<const Roster::Entry*> tracks;
  Sounds sounds;
  Learner::Opinion opinion;
  Matrix probabilities;  ///< with the votes of albums and artists
};

Pool pool_of(Learner& learner, std::vector<const Roster::Entry*> tracks);

/// A sample of the tracks that are not answered, enough for `count` questions. It has one for each album,
/// mostly from those with no tag.
std::vector<const Roster::Entry*> candidates(const Learner& learner, std::size_t count,
                                             const std::function<bool(const Roster::Entry&)>& may_ask);

/// Rows of the pool. Each in turn is the one whose answer would most lower the variance over the tracks
/// that the learner is unsure of, once those before it are answered.
Indices most_useful(const Pool& pool, const Learner& learner, std::size_t count);

/// The best labels for a row. Without a list, the built-in genres share what the person's own leave over.
std::vector<Guess> guesses_for(const Pool& pool, Index row, const Learner& learner);

}  // namespace earmark::yours
