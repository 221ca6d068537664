#include <algorithm>
#include <unordered_map>

#include "base/indices.hpp"
#include "playlist/choose.hpp"

namespace earmark::playlist {
namespace {

constexpr Index longest_part = 400;  // ordered at once, so that time grows in step with a long list
constexpr int most_passes = 10;

// What it costs to hear an artist again. The first is more than any distance.
constexpr float straight_after = 5;
constexpr float one_between = 0.08f;

constexpr float least_gain = 1e-4f;  // of a reversal, so that rounding cannot undo and redo it

/// An order of a few tracks, in which the first stays first.
class Route {
 public:
  Route(std::span<const Sound> tracks, const Indices& part) : order_(first_indices(std::ssize(part))) {
    for (const Index track : part) artists_.push_back(tracks[track].artist);
    const Matrix signatures = signatures_of(tracks, part);
    cosines_ = row_products(signatures, signatures);
  }

  /// Goes on to the nearest track each time, unless an artist has so many left that they need every other
  /// place.
  void follow_nearest() {
    std::unordered_map<int, Index> left;
    for (Index at = 1; at < size(); ++at) ++left[artists_[at]];
    for (Index at = 1; at < size(); ++at) {
      const auto cost = [&](Index track) {
        const bool urgent = artists_[track] >= 0 && 2 * left[artists_[track]] > size() - at;
        return seam(item(at - 2), item(at - 1), track, none) - (urgent ? straight_after / 2 : 0);
      };
      std::swap(order_[at], *std::ranges::min_element(order_.begin() + at, order_.end(), {}, cost));
      --left[artists_[order_[at]]];
    }
  }

  /// Reverses every run that is better so (2-opt). False if there was none.
  bool untangle() {
    bool improved = false;
    for (Index i = 1; i < size(); ++i) {
      for (Index j = i + 1; j < size(); ++j) {
        const auto cost = [&](Index first, Index second, Index last_but_one, Index last) {
          return seam(item(i - 2), item(i - 1), item(first), item(second)) +
                 seam(item(last_but_one), item(last), item(j + 1), item(j + 2));
        };
        if (cost(j, j - 1, i + 1, i) > cost(i, i + 1, j - 1, j) - least_gain) continue;
        std::reverse(order_.begin() + i, order_.begin() + j + 1);
        improved = true;
      }
    }
    return improved;
  }

  const Indices& order() const { return order_; }

 private:
  static constexpr Index none = -1;

  Index size() const { return std::ssize(order_); }
  Index item(Index at) const { return at >= 0 && at < size() ? order_[at] : none; }

  /// The cost of going from b to c, in the run a b c d.
  float seam(Index a, Index b, Index c, Index d) const {
    if (c == none) return 0;
    const auto same_artist = [&](Index x, Index y) -> float {
      return x != none && y != none && artists_[x] >= 0 && artists_[x] == artists_[y];
    };
    return 1 - cosines_(b, c) + straight_after * same_artist(b, c) +
           one_between * (same_artist(a, c) + same_artist(b, d));
  }

  Indices order_;
  std::vector<int> artists_;
  Matrix cosines_;
};

}  // namespace

Indices in_flowing_order(std::span<const Sound> tracks, Indices chosen) {
  // Each part starts from the last track of the one before.
  for (Index first = 0; first + 1 < std::ssize(chosen); first += longest_part - 1) {
    const Indices part(chosen.begin() + first,
                       chosen.begin() + std::min(first + longest_part, std::ssize(chosen)));
    Route route(tracks, part);
    route.follow_nearest();
    for (int pass = 0; pass < most_passes; ++pass) {
      if (!route.untangle()) break;
    }
    std::ranges::transform(route.order(), chosen.begin() + first, [&](Index at) { return part[at]; });
  }
  return chosen;
}

}  // namespace earmark::playlist
