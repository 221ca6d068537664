#include <algorithm>
#include <limits>
#include <unordered_map>

#include "playlist/set.hpp"

/// A beam search. As in Viterbi's algorithm, it keeps only the cheapest set that ends with each track.
namespace earmark::playlist {
namespace {

constexpr Index none = -1;
constexpr Index most_work = 20'000'000;  // steps tried, which sets the width of the beam
constexpr float impossible = std::numeric_limits<float>::infinity();

// A guess may be wrong, and the step then rougher than it seems.
constexpr float unsure_key = 2;
constexpr float unsure_tempo = 0.4f;
constexpr float crowding_cost = 0.2f;  // for each track by an artist beyond the allowance
constexpr float unfilled_cost = 1;     // for a set that falls short of its duration by a usual track

constexpr std::size_t choices_per_track = 20;
constexpr std::size_t smallest_shortlist = 600;
constexpr std::size_t wide_shortlist = 2000;       // beyond which more choice seldom helps
constexpr std::size_t first_sifted = 4000;         // a narrow filter passes few, and those mix easily
constexpr std::size_t tracks_per_rough_step = 25;  // a set with no more is good enough

/// A set so far.
struct Path {
  Index last = none;    ///< among the candidates
  Index before = none;  ///< among all paths: the same without its last track
  Index count = 0;
  float cost = 0;
  double seconds = 0;
};

class Search {
 public:
  Search(std::span<const Sound> tracks, std::span<const Candidate> candidates, Limits limits, Shape shape)
      : limits_(limits),
        count_(std::max<Index>(static_cast<Index>(expected_count(tracks, candidates, limits)), 1)),
        items_(tracks_of(candidates)),
        costs_(tracks, items_, shape) {
    std::unordered_map<int, Index> artists;
    for (Index i = 0; i < size(); ++i) {
      const auto& track = tracks[items_[i]];
      float cost = std::max(candidates[i].cost, 0.f);
      if (shape.mix && !track.mixing.key_is_sure) cost += unsure_key;
      if (shape.mix && !track.mixing.bpm_is_sure) cost += unsure_tempo;
      own_costs_.push_back(cost);
      seconds_.push_back(track.seconds);
      usual_seconds_ += track.seconds / static_cast<double>(size());
      artists_.push_back(track.artist < 0 ? i : artists.try_emplace(track.artist, i).first->second);
      if (candidates[i].cost < 0) {
        seeds_.push_back(i);
      } else {
        others_.push_back(i);
      }
    }
  }

  Indices run() {
    const auto width = static_cast<std::size_t>(std::max<Index>(most_work / (count_ * size()), 1));
    paths_.emplace_back();
    Indices beam = {0};
    for (Index place = 0; limits_.count == 0 || place < static_cast<Index>(limits_.count); ++place) {
      std::vector<Path> longer;
      const bool seed_is_due = place * std::ssize(seeds_) >= next_seed_ * count_;
      if (!seed_is_due) longer = extended(beam, others_);
      while (longer.empty() && next_seed_ < std::ssize(seeds_))
        longer = extended(beam, {seeds_[next_seed_++]});
      if (longer.empty()) longer = extended(beam, others_);
      if (longer.empty()) break;

      std::ranges::stable_sort(longer, {}, &Path::cost);
      longer.resize(std::min(longer.size(), width));
      beam.clear();
      for (const auto& path : longer) {
        beam.push_back(std::ssize(paths_));
        paths_.push_back(path);
      }
    }
    Indices set;
    for (Index at = best_end(beam[0]); at > 0; at = paths_[at].before) set.push_back(items_[paths_[at].last]);
    std::ranges::reverse(set);
    return set;
  }

 private:
  Index size() const { return std::ssize(items_); }

  /// For each of `next`, the cheapest path of the beam that can take it, with it added.
  std::vector<Path> extended(const Indices& beam, const Indices& next) const {
    std::vector<Path> best(next.size(), {.cost = impossible});
    const auto allowance = static_cast<float>(artist_allowance(count_));
    std::vector<char> is_used(size());
    std::vector<float> by_artist(size());
    for (const Index from : beam) {
      const auto& path = paths_[from];
      std::ranges::fill(is_used, 0);
      std::ranges::fill(by_artist, 0);
      for (Index at = from; at > 0; at = paths_[at].before) {
        is_used[paths_[at].last] = 1;
        ++by_artist[artists_[paths_[at].last]];
      }
      const float wanted = costs_.wanted_level(progress_after(path));
      for (std::size_t i = 0; i < next.size(); ++i) {
        const Index track = next[i];
        float cost = path.cost + own_costs_[track] + costs_.straying(track, wanted);
        if (path.last != none) cost += costs_.step(path.last, track);
        cost += crowding_cost * std::max(by_artist[artists_[track]] + 1 - allowance, 0.f);
        if (cost >= best[i].cost || is_used[track] != 0) continue;
        const double seconds = path.seconds + seconds_[track];
        if (limits_.seconds > 0 && seconds > limits_.seconds) continue;
        best[i] = {.last = track, .before = from, .count = path.count + 1, .cost = cost, .seconds = seconds};
      }
    }
    std::erase_if(best, [](const Path& path) { return path.last == none; });
    return best;
  }

  /// How far along the set the track after these is, from 0 to 1.
  float progress_after(const Path& path) const {
    double progress = static_cast<double>(path.count) / static_cast<double>(std::max<Index>(count_ - 1, 1));
    const double span = std::min(limits_.seconds, usual_seconds_ * static_cast<double>(count_ + 1));
    if (span == limits_.seconds && span > usual_seconds_) progress = path.seconds / (span - usual_seconds_);
    return static_cast<float>(std::min(progress, 1.0));
  }

  /// With a duration, a set of fewer tracks than the `longest` may fill it as well, and be smoother.
  Index best_end(Index longest) const {
    if (limits_.seconds == 0 || longest == 0) return longest;
    const auto score = [&](const Path& path) {
      const auto unfilled = static_cast<float>((limits_.seconds - path.seconds) / usual_seconds_);
      return (path.cost + unfilled_cost * unfilled) / static_cast<float>(path.count);
    };
    Index best = longest;
    for (Index at = 1; at < std::ssize(paths_); ++at) {
      const bool is_full = limits_.seconds - paths_[at].seconds < usual_seconds_;
      if (is_full && score(paths_[at]) < score(paths_[best])) best = at;
    }
    return best;
  }

  Limits limits_;
  Index count_;  ///< that the set is expected to have
  Indices items_;
  SetCosts costs_;

  // These go by candidate.
  std::vector<float> own_costs_;
  std::vector<double> seconds_;
  Indices artists_;  ///< the first candidate by the same artist

  double usual_seconds_ = 0;
  Indices seeds_;
  Indices others_;
  Index next_seed_ = 0;
  std::vector<Path> paths_;  ///< the first is empty
};

}  // namespace

Indices choose_set(std::span<const Sound> tracks, std::span<const Candidate> candidates, Limits limits,
                   Shape shape) {
  if (candidates.empty()) return {};
  return Search(tracks, candidates, limits, shape).run();
}

Indices find_set(std::span<const Sound> tracks, std::vector<Candidate> candidates, Limits limits, Shape shape,
                 float duplicate_distance, const Sieve& sieve) {
  const auto count = expected_count(tracks, candidates, limits);
  Shortlist shortlist(tracks, std::move(candidates), limits, sieve);
  auto size = std::clamp(choices_per_track * count, smallest_shortlist, largest_set);
  for (auto most_sifted = first_sifted;; most_sifted += most_sifted / 2) {
    shortlist.grow(size, most_sifted);
    auto choices = shortlist.distinct(duplicate_distance);
    choices.resize(std::min(choices.size(), largest_set));
    const bool is_last_try =
        shortlist.is_complete() || choices.size() >= std::clamp(2 * count, wide_shortlist, largest_set);
    size = std::max(size, 2 * shortlist.size());
    if (!is_last_try && choices.size() < count + count / 2) continue;
    auto set = choose_set(tracks, choices, limits, shape);
    if (is_last_try || !shape.mix || rough_steps(tracks, set) <= count / tracks_per_rough_step) return set;
  }
}

std::size_t rough_steps(std::span<const Sound> tracks, const Indices& set) {
  std::size_t count = 0;
  for (std::size_t i = 1; i < set.size(); ++i) {
    if (!step_between(tracks[set[i - 1]].mixing, tracks[set[i]].mixing).is_smooth()) ++count;
  }
  return count;
}

}  // namespace earmark::playlist
