#include "playlist/choose.hpp"

#include <algorithm>
#include <unordered_map>

#include "neighbours/duplicates.hpp"

namespace earmark::playlist {
namespace {

constexpr std::size_t artist_share = 5;   // one track in this many may be by one artist at no cost
constexpr float crowding_cost = 0.05f;    // for each further one
constexpr std::size_t spare_tracks = 16;  // in the first pool, as some will be copies or too long

/// How many tracks the limits allow, near enough.
std::size_t expected_count(std::span<const Sound> tracks, std::span<const Candidate> candidates,
                           Limits limits) {
  double total = 0;
  for (const auto& candidate : candidates) total += tracks[candidate.track].seconds;
  const double share = limits.seconds > 0 && limits.seconds < total ? limits.seconds / total : 1;
  const auto fitting = static_cast<std::size_t>(share * static_cast<double>(candidates.size()));
  return limits.count > 0 ? std::min(limits.count, fitting) : fitting;
}

Indices ranked(std::span<const Sound> tracks, std::vector<Candidate> candidates, std::size_t count) {
  const auto allowance = std::max<std::size_t>((count + artist_share - 1) / artist_share, 1);
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  std::unordered_map<int, std::size_t> by_artist;
  for (auto& candidate : candidates) {
    const int artist = tracks[candidate.track].artist;
    if (artist >= 0 && ++by_artist[artist] > allowance)
      candidate.cost += crowding_cost * static_cast<float>(by_artist[artist] - allowance);
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);

  std::unordered_map<std::size_t, std::size_t> by_seed;
  std::vector<std::pair<std::size_t, Index>> turns;
  for (const auto& candidate : candidates) turns.emplace_back(by_seed[candidate.seed]++, candidate.track);
  std::ranges::stable_sort(turns, {}, [](const auto& turn) { return turn.first; });
  Indices order;
  for (const auto& turn : turns) order.push_back(turn.second);
  return order;
}

/// The first of each recording.
Indices distinct(std::span<const Sound> tracks, const Indices& some, float duplicate_distance) {
  if (some.empty()) return {};
  std::vector<double> seconds;
  for (const Index track : some) seconds.push_back(tracks[track].seconds);
  const Indices copies = neighbours::first_copies(signatures_of(tracks, some), seconds, duplicate_distance);
  Indices firsts;
  for (Index i = 0; i < std::ssize(some); ++i) {
    if (copies[i] == i) firsts.push_back(some[i]);
  }
  return firsts;
}

}  // namespace

Matrix signatures_of(std::span<const Sound> tracks, const Indices& some) {
  Matrix signatures(some.size(), tracks[some[0]].signature.size());
  for (Index i = 0; i < signatures.rows(); ++i) signatures.row(i) = tracks[some[i]].signature;
  return signatures;
}

Indices choose(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits,
               float duplicate_distance, const std::function<bool(Index)>& is_playable) {
  const auto count = expected_count(tracks, candidates, limits);
  const Indices order = ranked(tracks, std::move(candidates), count);

  // The pool grows until it fills the list, so that a short list looks at few files.
  Indices pool;
  auto next = order.begin();
  for (std::size_t size = 2 * count + spare_tracks;; size *= 2) {
    for (; next != order.end() && pool.size() < size; ++next) {
      if (is_playable(*next)) pool.push_back(*next);
    }
    Indices chosen;
    double seconds = 0;
    bool full = false;
    for (const Index track : distinct(tracks, pool, duplicate_distance)) {
      if (limits.seconds > 0 && seconds + tracks[track].seconds > limits.seconds) {
        const double usual_length = seconds / static_cast<double>(chosen.size() + 1);
        if (limits.seconds - seconds < usual_length) full = true;
        continue;  // a shorter one may still fit
      }
      chosen.push_back(track);
      seconds += tracks[track].seconds;
      if (chosen.size() == limits.count) return chosen;
    }
    if (full || next == order.end()) return chosen;
  }
}

}  // namespace earmark::playlist
