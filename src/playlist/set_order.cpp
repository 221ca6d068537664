#include <algorithm>
#include <cmath>
#include <random>

#include "base/indices.hpp"
#include "playlist/set.hpp"

/// The order of a set is a travelling salesman's path. Simulated annealing shortens it by reversing runs
/// (2-opt) and by moving them (Or-opt), mostly so that a track comes to follow one of its nearest.
namespace earmark::playlist {
namespace {

constexpr Index moves_per_track = 20'000;
constexpr Index most_moves = 8'000'000;
constexpr Index rounds = 100;  // each at one temperature
constexpr float first_temperature = 2;
constexpr float last_temperature = 0.03f;
constexpr Index nearest_count = 16;
constexpr Index longest_moved_run = 8;
constexpr Index longest_shift = 250;  // with an arc, where a move must weigh every track that it shifts

class Annealer {
 public:
  Annealer(const SetCosts& costs, bool keep_first)
      : costs_(costs), first_free_(keep_first ? 1 : 0), order_(first_indices(costs.size())), places_(order_) {
    for (Index i = 0; i < size(); ++i) {
      wanted_.push_back(costs.wanted_level(static_cast<float>(i) / static_cast<float>(size() - 1)));
      auto others = first_indices(size());
      others.erase(others.begin() + i);
      const auto end = others.begin() + std::min(nearest_count, size() - 1);
      std::ranges::partial_sort(others, end, {}, [&](Index other) { return costs.step(i, other); });
      nearest_.emplace_back(others.begin(), end);
    }
  }

  Indices run() {
    auto best = order_;
    float least = total();
    if (costs_.has_arc()) follow_arc();
    const Index moves = std::min(moves_per_track * size(), most_moves) / rounds;
    for (Index round = 0; round < rounds; ++round) {
      const float progress = static_cast<float>(round) / (rounds - 1);
      temperature_ = first_temperature * std::pow(last_temperature / first_temperature, progress);
      for (Index i = 0; i < moves; ++i) try_a_move();
      if (const float cost = total(); cost < least) {
        least = cost;
        best = order_;
      }
    }
    return best;
  }

 private:
  Index size() const { return costs_.size(); }

  Index below(Index limit) {
    return static_cast<Index>((static_cast<std::uint64_t>(random_()) * limit) >> 32);
  }

  /// Between the tracks at two places. It is nothing beyond either end.
  float step(Index from, Index to) const {
    if (std::min(from, to) < 0 || std::max(from, to) >= size()) return 0;
    return costs_.step(order_[from], order_[to]);
  }

  float total() const {
    float sum = 0;
    for (Index at = 0; at < size(); ++at) sum += step(at, at + 1) + costs_.straying(order_[at], wanted_[at]);
    return sum;
  }

  /// Gives each place the track whose energy suits it, whatever the steps.
  void follow_arc() {
    Indices places(places_.begin() + first_free_, places_.end());
    Indices tracks = places;
    std::ranges::stable_sort(places, {}, [&](Index at) { return wanted_[at]; });
    std::ranges::stable_sort(tracks, {}, [&](Index track) { return costs_.level(track); });
    for (std::size_t i = 0; i < places.size(); ++i) order_[places[i]] = tracks[i];
    note_places(0, size());
  }

  void try_a_move() {
    const Index here = below(size());
    const auto& nearest = nearest_[order_[here]];
    const bool at_random = below(4) == 0;
    const Index there = at_random ? below(size()) : places_[nearest[below(std::ssize(nearest))]];
    const Index low = std::min(here, there);
    const Index high = std::max(here, there);
    const Index length = 1 + below(1 + below(longest_moved_run));
    // Each of these puts the two side by side.
    switch (below(4)) {
      case 0:
        return try_reversing(low + 1, high + 1);
      case 1:
        return try_reversing(low, high);
      case 2:
        return try_rotating(low + 1, high, std::min(high + length, size()));
      default:
        return try_rotating(std::max<Index>(low + 1 - length, 0), low + 1, high);
    }
  }

  void try_reversing(Index begin, Index end) {
    if (end - begin < 2) return;
    const float change =
        step(begin - 1, end - 1) + step(begin, end) - step(begin - 1, begin) - step(end - 1, end);
    if (!accepts(change, begin, end, [&](Index at) { return begin + end - 1 - at; })) return;
    std::reverse(order_.begin() + begin, order_.begin() + end);
    note_places(begin, end);
  }

  /// Swaps the runs before and from `middle`.
  void try_rotating(Index begin, Index middle, Index end) {
    if (begin >= middle || middle >= end) return;
    const float change = step(begin - 1, middle) + step(end - 1, begin) + step(middle - 1, end) -
                         step(begin - 1, begin) - step(middle - 1, middle) - step(end - 1, end);
    const auto new_place = [&](Index at) { return at < middle ? at + end - middle : at - (middle - begin); };
    if (!accepts(change, begin, end, new_place)) return;
    std::rotate(order_.begin() + begin, order_.begin() + middle, order_.begin() + end);
    note_places(begin, end);
  }

  /// The Metropolis rule. `change` is that of the steps alone.
  bool accepts(float change, Index begin, Index end, auto new_place) {
    if (begin < first_free_) return false;
    if (costs_.has_arc()) {
      if (end - begin > longest_shift) return false;
      for (Index at = begin; at < end; ++at) {
        change +=
            costs_.straying(order_[at], wanted_[new_place(at)]) - costs_.straying(order_[at], wanted_[at]);
      }
    }
    if (change <= 0) return true;
    constexpr float hopeless = 12;  // times the temperature, where the chance is under 1 in 100,000
    return change < hopeless * temperature_ &&
           static_cast<float>(random_()) <
               std::exp(-change / temperature_) * static_cast<float>(std::mt19937::max());
  }

  void note_places(Index begin, Index end) {
    for (Index at = begin; at < end; ++at) places_[order_[at]] = at;
  }

  const SetCosts& costs_;
  Index first_free_;
  Indices order_;
  Indices places_;                ///< of each track in the order
  std::vector<float> wanted_;     ///< the level of energy at each place
  std::vector<Indices> nearest_;  ///< for each track, those that it costs least to go to
  std::mt19937 random_;           ///< with its usual seed, so that the same crate gets the same order
  float temperature_ = 0;
};

bool slows_down(std::span<const Sound> tracks, const Indices& set) {
  double change = 0;
  for (std::size_t i = 1; i < set.size(); ++i) {
    change +=
        std::log1p(step_between(tracks[set[i - 1]].mixing, tracks[set[i]].mixing).tempo_change.value_or(0));
  }
  return change < 0;
}

}  // namespace

Indices in_set_order(std::span<const Sound> tracks, const Indices& chosen, Shape shape, bool keep_first) {
  if (chosen.size() < 2) return chosen;
  const SetCosts costs(tracks, chosen, shape);
  auto set = Annealer(costs, keep_first).run();
  for (auto& item : set) item = chosen[item];
  // Where the direction is free, a set gathers pace.
  if (!keep_first && !costs.has_arc() && slows_down(tracks, set)) std::ranges::reverse(set);
  return set;
}

}  // namespace earmark::playlist
