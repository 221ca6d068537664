#pragma once

#include <functional>
#include <span>

#include "base/matrix.hpp"

/// Choosing and ordering tracks, which are known only by their sound, artist and length.
namespace earmark::playlist {

/// All that choosing knows of a track.
struct Sound {
  Vector signature;
  int artist = -1;  ///< -1 if unknown
  double seconds = 0;
};

/// A row for each of `some`, which is not empty.
Matrix signatures_of(std::span<const Sound> tracks, const Indices& some);

struct Candidate {
  Index track;
  float cost;            ///< from 0, for the best fit, to about 1
  std::size_t seed = 0;  ///< the track that it is like; seeds take turns
};

/// 0 is no limit, for one of the two.
struct Limits {
  std::size_t count = 0;
  double seconds = 0;
};

/// The candidates that fit best, best first, with few by any one artist and no two within
/// `duplicate_distance`. `is_playable` is asked only of those that come near to being chosen.
Indices choose(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits,
               float duplicate_distance, const std::function<bool(Index)>& is_playable);

/// The same tracks, from the same first one, with each like the one before and artists apart where they can
/// be.
Indices in_flowing_order(std::span<const Sound> tracks, Indices chosen);

}  // namespace earmark::playlist
