#include "playlist/choose.hpp"

#include <algorithm>
#include <unordered_map>

#include "neighbours/duplicates.hpp"

namespace earmark::playlist {
namespace {

constexpr std::size_t artist_share = 5;      // one track in this many may be by one artist at no cost
constexpr float crowding_cost = 0.05f;       // for each further one
constexpr std::size_t spare_tracks = 16;     // in the first pool, as some will be copies or too long
constexpr std::size_t largest_batch = 4096;  // for the sieve

std::vector<Candidate> ranked(std::span<const Sound> tracks, std::vector<Candidate> candidates,
                              std::size_t count) {
  const auto allowance = artist_allowance(count);
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  std::unordered_map<int, std::size_t> by_artist;
  for (auto& candidate : candidates) {
    const int artist = tracks[candidate.track].artist;
    if (artist >= 0 && ++by_artist[artist] > allowance)
      candidate.cost += crowding_cost * static_cast<float>(by_artist[artist] - allowance);
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);

  std::unordered_map<std::size_t, std::size_t> by_seed;
  std::vector<std::pair<std::size_t, Candidate>> turns;
  for (const auto& candidate : candidates) turns.emplace_back(by_seed[candidate.seed]++, candidate);
  std::ranges::stable_sort(turns, {}, [](const auto& turn) { return turn.first; });
  for (std::size_t i = 0; i < turns.size(); ++i) candidates[i] = turns[i].second;
  return candidates;
}

}  // namespace

Matrix signatures_of(std::span<const Sound> tracks, const Indices& some) {
  Matrix signatures(some.size(), tracks[some[0]].signature.size());
  for (Index i = 0; i < signatures.rows(); ++i) signatures.row(i) = tracks[some[i]].signature;
  return signatures;
}

Indices tracks_of(std::span<const Candidate> candidates) {
  Indices tracks;
  for (const auto& candidate : candidates) tracks.push_back(candidate.track);
  return tracks;
}

std::size_t expected_count(std::span<const Sound> tracks, std::span<const Candidate> candidates,
                           Limits limits) {
  double total = 0;
  for (const auto& candidate : candidates) total += tracks[candidate.track].seconds;
  const double share = limits.seconds > 0 && limits.seconds < total ? limits.seconds / total : 1;
  const auto fitting = static_cast<std::size_t>(share * static_cast<double>(candidates.size()));
  return limits.count > 0 ? std::min(limits.count, fitting) : fitting;
}

std::size_t artist_allowance(std::size_t count) {
  return std::max<std::size_t>((count + artist_share - 1) / artist_share, 1);
}

Shortlist::Shortlist(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits,
                     Sieve sieve)
    : tracks_(tracks), sieve_(std::move(sieve)) {
  const auto count = expected_count(tracks, candidates, limits);
  ranking_ = ranked(tracks, std::move(candidates), count);
}

void Shortlist::grow(std::size_t size, std::size_t most_sifted) {
  while (passed_.size() < size && sifted_ < most_sifted && !is_complete()) {
    // Where few pass, the batches grow, as models answer for many tracks faster than for each.
    const auto wanted = std::max(size - passed_.size(), (sifted_ - passed_.size()) / 4);
    const auto batch =
        std::span(ranking_).subspan(sifted_, std::min({wanted, largest_batch, ranking_.size() - sifted_}));
    const auto passing = sieve_(tracks_of(batch));
    auto next = passing.begin();
    for (const auto& candidate : batch) {
      if (next == passing.end() || *next != candidate.track) continue;
      passed_.push_back(candidate);
      ++next;
    }
    sifted_ += batch.size();
  }
}

std::vector<Candidate> Shortlist::distinct(float duplicate_distance) const {
  if (passed_.empty()) return {};
  std::vector<double> seconds;
  for (const auto& candidate : passed_) seconds.push_back(tracks_[candidate.track].seconds);
  const Matrix signatures = signatures_of(tracks_, tracks_of(passed_));
  const Indices copies = neighbours::first_copies(signatures, seconds, duplicate_distance);
  std::vector<Candidate> firsts;
  for (Index i = 0; i < std::ssize(passed_); ++i) {
    if (copies[i] == i) firsts.push_back(passed_[i]);
  }
  return firsts;
}

Indices choose(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits,
               float duplicate_distance, const Sieve& sieve) {
  const auto count = expected_count(tracks, candidates, limits);
  Shortlist shortlist(tracks, std::move(candidates), limits, sieve);

  // It grows until it fills the list, so that a short list looks at few files.
  for (std::size_t size = 2 * count + spare_tracks;; size *= 2) {
    shortlist.grow(size);
    Indices chosen;
    double seconds = 0;
    bool full = false;
    for (const Index track : tracks_of(shortlist.distinct(duplicate_distance))) {
      if (limits.seconds > 0 && seconds + tracks[track].seconds > limits.seconds) {
        const double usual_length = seconds / static_cast<double>(chosen.size() + 1);
        if (limits.seconds - seconds < usual_length) full = true;
        continue;  // a shorter one may still fit
      }
      chosen.push_back(track);
      seconds += tracks[track].seconds;
      if (chosen.size() == limits.count) return chosen;
    }
    if (full || shortlist.is_complete()) return chosen;
  }
}

}  // namespace earmark::playlist
