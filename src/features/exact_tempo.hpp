#pragma once

#include <span>

#include "base/matrix.hpp"

namespace earmark::features {

/// The onsets of one patch, at their place in the track.
struct Beats {
  double first_frame = 0;  ///< from the start of the track
  Vector onsets;
};

/// The tempo near `rough` at which the beats of all the patches fall on one grid. Patches that lie minutes
/// apart fix it to a few parts in 100,000. If they share no grid, as when people play freely, it is `rough`.
double exact_tempo(std::span<const Beats> patches, double rough);

}  // namespace earmark::features
