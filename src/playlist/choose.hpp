#pragma once

#include <functional>
#include <span>

#include "base/matrix.hpp"
#include "earmark/mixing.hpp"

/// Choosing and ordering tracks, which are known only by their sound, artist, length and mixing.
namespace earmark::playlist {

/// All that choosing knows of a track. Its signature and mixing come only once it has passed the sieve.
struct Sound {
  Vector signature;
  int artist = -1;  ///< -1 if unknown
  double seconds = 0;
  Mixing mixing;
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

Indices tracks_of(std::span<const Candidate> candidates);

/// How many tracks the limits allow, near enough.
std::size_t expected_count(std::span<const Sound> tracks, std::span<const Candidate> candidates,
                           Limits limits);

/// How many of a list's tracks may be by one artist at no cost.
std::size_t artist_allowance(std::size_t count);

/// Gives, in their order, those of some tracks that may be listed. That is slow to find out, so it is asked
/// only of those that come near to being chosen.
using Sieve = std::function<Indices(const Indices&)>;

/// The candidates that fit best and pass the sieve, with few by any one artist near the top.
class Shortlist {
 public:
  Shortlist(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits, Sieve sieve);

  /// Sifts candidates until `size` have passed, or it has looked at `most_sifted` in all.
  void grow(std::size_t size, std::size_t most_sifted = SIZE_MAX);

  std::size_t size() const { return passed_.size(); }
  bool is_complete() const { return sifted_ == ranking_.size(); }

  /// Best first, and no two within `duplicate_distance`.
  std::vector<Candidate> distinct(float duplicate_distance) const;

 private:
  std::span<const Sound> tracks_;
  std::vector<Candidate> ranking_;
  Sieve sieve_;
  std::size_t sifted_ = 0;
  std::vector<Candidate> passed_;
};

/// The top of such a shortlist, as far as the limits allow.
Indices choose(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits,
               float duplicate_distance, const Sieve& sieve);

/// The same tracks, from the same first one, with each like the one before and artists apart where they can
/// be.
Indices in_flowing_order(std::span<const Sound> tracks, Indices chosen);

}  // namespace earmark::playlist
