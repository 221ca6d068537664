#include "mix/alignment.hpp"

#include <algorithm>
#include <cmath>

#include "base/matrix.hpp"

namespace earmark::mix {
namespace {

constexpr Index longest_delay = Index{30} * blocks_a_second;
constexpr float least_overlap = 0.6f;      // as a share of the longer of the two
constexpr float least_correlation = 0.7f;  // of the rises

/// How the loudness moves over each 200 ms, which no gain changes and an equaliser little.
Vector rises_of(const Hearing& hearing) {
  constexpr Index span = 2;     // blocks
  constexpr float depth = 30;   // LU below the track, where noise and fades begin to differ
  constexpr float largest = 3;  // LU; so that a few entries do not decide
  const Vector levels = as_vector(hearing.envelope).cwiseMax(hearing.loudness - depth);
  const Index count = std::max<Index>(levels.size() - span, 0);
  return (levels.tail(count) - levels.head(count)).cwiseMax(-largest).cwiseMin(largest);
}

}  // namespace

std::optional<double> delay_of_version(const Hearing& track, const Hearing& other) {
  const Vector ours = rises_of(track);
  const Vector theirs = rises_of(other);
  const auto longer = static_cast<float>(std::max(ours.size(), theirs.size()));
  std::optional<double> best;
  float best_match = 0;
  for (Index delay = -longest_delay; delay <= longest_delay; ++delay) {
    const Index first = std::max<Index>(0, -delay);
    const Index count = std::min(ours.size(), theirs.size() - delay) - first;
    if (static_cast<float>(count) < least_overlap * longer) continue;
    const auto a = ours.segment(first, count);
    const auto b = theirs.segment(first + delay, count);
    // A loop matches at many delays. The one with the most in common wins.
    const float match = a.dot(b);
    if (match <= best_match || match < least_correlation * a.norm() * b.norm()) continue;
    best = static_cast<double>(delay) / blocks_a_second;
    best_match = match;
  }
  return best;
}

}  // namespace earmark::mix
