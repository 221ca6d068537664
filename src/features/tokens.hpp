#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "features/chords.hpp"
#include "features/tally.hpp"

// The patterns that both `score` and `composition` count. Each is given to `add` as a token: a few small
// integers. The divisors and limits are the widths of bins, and stored models depend on every one.
namespace earmark::features {

/// The chords so far, latest first.
class Past {
 public:
  explicit Past(std::span<const Chord> chords) : chords_(chords) {}
  std::size_t size() const { return chords_.size(); }
  const Chord& operator[](std::size_t back) const { return chords_[size() - 1 - back]; }

  /// Seconds from the chord before the one that is `back` chords ago to that one.
  double gap(std::size_t back) const { return (*this)[back].start - (*this)[back + 1].start; }

 private:
  std::span<const Chord> chords_;
};

inline int clip(int value, int limit) { return std::clamp(value, -limit, limit); }
inline int floored(double value) { return static_cast<int>(std::floor(value)); }
inline int size_up_to(const Chord& chord, int limit) {
  return std::min(static_cast<int>(chord.notes.size()), limit);
}

/// A time or a ratio on a log scale, with `steps` to a doubling.
inline int log_step(double value, float steps) {
  return floored(steps * std::log2(static_cast<float>(std::clamp(value, 0.01, 100.0))) + 0.5);
}

/// Pitch classes as intervals above `root`.
inline unsigned above(unsigned classes, int root) {
  const unsigned two_octaves = classes << 12 | classes;
  return (two_octaves >> root % 12) & 0xfff;
}
inline unsigned above_bass(Pitches pitches) { return above(pitches.classes(), pitches.bottom()); }

/// The same for all transpositions of some pitch classes.
inline unsigned in_any_key(unsigned classes) {
  unsigned least = classes;
  for (int root = 1; root < 12; ++root) least = std::min(least, above(classes, root));
  return least;
}

/// The intervals between neighbouring pitches: how the sounding chord is spaced in its register.
void count_spacing(Pitches pitches, auto add) {
  int lower = -1;
  int low = -1;
  pitches.for_each([&](int pitch) {
    if (low >= 0) add(low / 6, pitch - low);
    if (lower >= 0) add(lower / 12, low - lower, pitch - low);
    lower = low;
    low = pitch;
  });
}

/// Each four neighbouring pitches of a passage, whatever their order in time: runs and broken chords.
void count_figures(Pitches pitches, auto add) {
  int seen = 0;
  int last = 0;
  std::uint32_t intervals = 0;  // a byte each
  pitches.for_each([&](int pitch) {
    intervals = intervals << 8 | (pitch - last);
    last = pitch;
    if (++seen >= 4) add(seen == 4, intervals & 0xffffff);
  });
}

/// Follows voices: a note carries on from the nearest in pitch and time, within an octave and four chords.
class Voices {
 public:
  void follow(Past past, bool counts, auto add) {
    const Chord& chord = past[0];
    const auto steps_at = [&](std::size_t back) -> auto& {
      return steps_[(past.size() - back) % steps_.size()];
    };
    for (std::size_t i = 0; i < chord.notes.size(); ++i) {
      const int pitch = chord.notes[i].pitch;
      int least_cost = none;
      int step = none;
      int step_before = none;
      for (int back = 1; back <= 4 && back < std::ssize(past) && 2 * back < least_cost; ++back) {
        for (std::size_t j = 0; j < past[back].notes.size(); ++j) {
          const int interval = pitch - past[back].notes[j].pitch;
          const int cost = std::abs(interval) + 2 * back;
          if (std::abs(interval) > 12 || cost >= least_cost) continue;
          least_cost = cost;
          step = interval;
          step_before = steps_at(back)[j];
        }
      }
      steps_at(0)[i] = step;
      if (counts) add(step, step_before, (pitch - chord.sounding.bottom()) % 12, pitch / 24);
    }
  }

 private:
  static constexpr int none = 99;  ///< beyond any interval or cost. It is hashed, so models depend on it.
  /// The interval by which its voice came to each note of the last chords, in a ring.
  std::array<std::array<int, Chord::most_notes>, 8> steps_{};
};

/// A Bloom filter of the runs of four chords that have been struck. It may take a new run for an old one.
class Repeats {
 public:
  bool is_new(Past past) {
    std::uint64_t hash = 0;
    for (std::size_t back = 0; back < std::min<std::size_t>(4, past.size()); ++back) {
      hash = hash_of(hash, past[back].struck.shape(), past[back].struck.bottom());
    }
    auto seen = seen_[hash >> (64 - bits)];
    const bool was_seen = seen;
    seen = true;
    return !was_seen;
  }

 private:
  static constexpr int bits = 20;
  std::vector<bool> seen_ = std::vector<bool>(1U << bits);
};

}  // namespace earmark::features
