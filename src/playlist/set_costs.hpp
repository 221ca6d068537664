#pragma once

#include "earmark/playlist.hpp"
#include "playlist/choose.hpp"

namespace earmark::playlist {

/// What a set is to be like.
struct Shape {
  bool mix = false;
  Arc arc = Arc::none;
};

/// The most tracks that are weighed against each other. The table of their steps then takes 100 MB.
inline constexpr std::size_t largest_set = 5000;

/// What each step and place in a set costs, for some tracks, which it knows by their places in `some`.
/// The unit is the distance between two sounds, which is near 1 for unrelated music.
class SetCosts {
 public:
  SetCosts(std::span<const Sound> tracks, const Indices& some, Shape shape);

  Index size() const { return steps_.rows(); }
  bool has_arc() const { return arc_ != Arc::none; }

  /// The same in both directions.
  float step(Index from, Index to) const { return steps_(from, to); }

  /// How much of the others' energy a track should exceed, from 0 to 1, at this `progress` from 0 to 1.
  float wanted_level(float progress) const;
  float level(Index track) const { return levels_[track]; }

  /// Of a track where that level is wanted. It is 0 with no arc.
  float straying(Index track, float wanted) const {
    const float gap = levels_[track] - wanted;
    return arc_weight_ * gap * gap;
  }

 private:
  Arc arc_;
  float arc_weight_;
  Matrix steps_;
  std::vector<float> levels_;  ///< each track's energy as a rank, from 0 to 1
};

}  // namespace earmark::playlist
