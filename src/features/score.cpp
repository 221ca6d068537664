#include "features/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "features/chords.hpp"
#include "features/score_tally.hpp"

// A token is a few small integers. The divisors and limits here are the widths of their bins: in semitones
// for a pitch, and in MIDI's units for a velocity. Stored models depend on every one. See docs/midi.md.
namespace earmark::features {
namespace {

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

int clip(int value, int limit) { return std::clamp(value, -limit, limit); }
int floored(double value) { return static_cast<int>(std::floor(value)); }
int size_up_to(const Chord& chord, int limit) {
  return std::min(static_cast<int>(chord.notes.size()), limit);
}

/// A time or a ratio on a log scale, with `steps` to a doubling.
int log_step(double value, float steps) {
  return floored(steps * std::log2(static_cast<float>(std::clamp(value, 0.01, 100.0))) + 0.5);
}

/// Pitch classes as intervals above `root`.
unsigned above(unsigned classes, int root) {
  const unsigned two_octaves = classes << 12 | classes;
  return (two_octaves >> root % 12) & 0xfff;
}
unsigned above_bass(Pitches pitches) { return above(pitches.classes(), pitches.bottom()); }

/// The same for all transpositions of some pitch classes.
unsigned in_any_key(unsigned classes) {
  unsigned least = classes;
  for (int root = 1; root < 12; ++root) least = std::min(least, above(classes, root));
  return least;
}

/// The intervals between neighbouring pitches: how the sounding chord is spaced in its register.
void count_spacing(Pitches pitches, Tally& tally) {
  int lower = -1;
  int low = -1;
  pitches.for_each([&](int pitch) {
    if (low >= 0) tally.add(Family::spacing, low / 6, pitch - low);
    if (lower >= 0) tally.add(Family::spacing, lower / 12, low - lower, pitch - low);
    lower = low;
    low = pitch;
  });
}

/// Each four neighbouring pitches of a passage, whatever their order in time: runs and broken chords.
void count_figures(Pitches pitches, Tally& tally) {
  int seen = 0;
  int last = 0;
  std::uint32_t intervals = 0;  // a byte each
  pitches.for_each([&](int pitch) {
    intervals = intervals << 8 | (pitch - last);
    last = pitch;
    if (++seen >= 4) tally.add(Family::figure, seen == 4, intervals & 0xffffff);
  });
}

/// The pitches struck in the last few chords, at several reaches.
void count_harmony(Past past, Tally& tally) {
  Pitches heard;
  std::size_t back = 0;
  const auto within = [&](std::size_t reach) {
    for (; back < std::min(reach, past.size()); ++back) heard.add(past[back].struck);
    return heard;
  };
  tally.add(Family::close_harmony, 2, above_bass(within(2)));
  tally.add(Family::close_harmony, 4, above_bass(within(4)));
  tally.add(Family::scale, 4, in_any_key(within(4).classes()));
  tally.add(Family::scale, 8, in_any_key(within(8).classes()));
  count_figures(within(8), tally);
  tally.add(Family::wide_harmony, 12, above_bass(within(12)));
  tally.add(Family::scale, 16, in_any_key(within(16).classes()));
  tally.add(Family::wide_harmony, 24, above_bass(within(24)));
}

void count_texture(const Chord& chord, Tally& tally) {
  tally.add(Family::shape, chord.sounding.shape());
  count_spacing(chord.sounding, tally);
  tally.add(Family::compass, chord.sounding.bottom() / 4, chord.sounding.top() / 4);
  tally.add(Family::compass, chord.struck.bottom() / 6, chord.struck.top() / 6, size_up_to(chord, 6));
}

void count_motion(Past past, Tally& tally) {
  if (past.size() < 5) return;
  const auto step = [&](std::size_t back) { return past[back].struck.top() - past[back + 1].struck.top(); };
  const auto slowing = [&](std::size_t back) { return log_step(past.gap(back) / past.gap(back + 1), 1); };
  const int latest = slowing(0);
  tally.add(Family::leaps, clip(step(0), 24), clip(step(1), 24));
  tally.add(Family::tune_rhythm, clip(step(0), 7), clip(step(1), 7), clip(latest, 2));
  tally.add(Family::rhythm, clip(latest, 3), clip(slowing(1), 3), clip(slowing(2), 3));
  tally.add(Family::harmony_length, above_bass(past[1].sounding), log_step(past.gap(0), 0.7F));
}

/// Follows voices: a note carries on from the nearest in pitch and time, within an octave and four chords.
class Voices {
 public:
  void follow(Past past, bool counts, Tally& tally) {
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
      if (counts)
        tally.add(Family::voice, step, step_before, (pitch - chord.sounding.bottom()) % 12, pitch / 24);
    }
  }

 private:
  static constexpr int none = 99;  ///< beyond any interval or cost. It is hashed, so models depend on it.
  /// The interval by which its voice came to each note of the last chords, in a ring.
  std::array<std::array<int, Chord::most_notes>, 8> steps_{};
};

/// Follows the dynamics and the silences. It looks at the chord before the latest, whose length is known.
class Playing {
 public:
  void follow(Past past, bool counts, Tally& tally) {
    if (past.size() < 2) return;
    const Chord& chord = past[1];
    int loudest = 0;
    for (const auto& note : chord.notes) {
      loudest = std::max<int>(loudest, note.velocity);
      silent_from_ = std::max(silent_from_, note.end);
    }
    if (counts) {
      const double gap = past.gap(0);
      const int pace = log_step(gap, 2);
      count_touch(chord, tally);
      tally.add(Family::loudness_pace, chord.notes.back().velocity / 6, pace, size_up_to(chord, 4));
      tally.add(Family::accent, floored((loudest - phrase_) / 5), floored((phrase_ - section_) / 5),
                log_step(gap, 0.7F));
      tally.add(Family::rest, log_step(past[0].start - silent_from_, 2), log_step(gap, 1),
                size_up_to(chord, 4));
      if (past.size() > 2) tally.add(Family::rubato, clip(log_step(gap / past.gap(1), 8), 24), pace);
    }
    constexpr double phrase_rate = 0.25;   // a mean over about 4 chords
    constexpr double section_rate = 0.03;  // over about 33
    phrase_ += (loudest - phrase_) * phrase_rate;
    section_ += (loudest - section_) * section_rate;
  }

 private:
  static void count_touch(const Chord& chord, Tally& tally) {
    for (const auto& note : chord.notes) {
      tally.add(Family::loudness, note.velocity / 4, note.pitch / 6);
      tally.add(Family::loudness_length, log_step(note.end - note.start, 2), note.velocity / 8,
                note.pitch / 12);
    }
    if (chord.notes.size() < 2) return;
    const auto& bottom = chord.notes.front();
    const auto& top = chord.notes.back();
    tally.add(Family::balance, floored((top.velocity - bottom.velocity) / 5.0),
              floored((top.start - bottom.start) / 0.008), std::min((top.pitch - bottom.pitch) / 12, 2));
  }

  double phrase_ = 64;      ///< a quick running mean of velocity
  double section_ = 64;     ///< a slow one
  double silent_from_ = 0;  ///< seconds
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

}  // namespace

SparseRow score(std::span<const midi::Note> notes) {
  const Chords chords(notes);
  Tally tally;
  Repeats repeats;
  Voices voices;
  Playing playing;
  for (std::size_t size = 1; size <= chords.all().size(); ++size) {
    const Past past(chords.all().first(size));
    // A repeated passage says nothing more about its composer.
    const bool counts = repeats.is_new(past);
    voices.follow(past, counts, tally);
    playing.follow(past, counts, tally);
    if (!counts) continue;
    count_texture(past[0], tally);
    count_harmony(past, tally);
    count_motion(past, tally);
  }
  return tally.row();
}

}  // namespace earmark::features
