#include "features/composition.hpp"

#include <utility>

#include "features/tokens.hpp"
#include "features/tonality.hpp"

// A token is a few small integers. The divisors and limits here are the widths of their bins, in semitones.
// Stored models depend on every one, and on the order of the families. See docs/midi.md.
namespace earmark::features {
namespace {

enum class Pattern : std::uint8_t {
  spacing,
  struck_shape,
  pitch,
  figure,
  short_figure,
  close_harmony,
  timed_harmony,
  degrees,
  modulation,
  counterpoint,
  voice,
  pairs,
  outline,
  melody,
  tune_rhythm,
  recurrence,
};

using Counts = Tally<Pattern, composition_columns, composition_block>;
static_assert((static_cast<std::uint32_t>(Pattern::recurrence) + 1) * composition_block ==
              composition_columns);

/// The furthest that a token looks back, in chords.
constexpr std::size_t longest_reach = 8;

/// Those that best tell a composer in files from another source count the most.
double weight_of(Pattern family) {
  using enum Pattern;
  if (family == outline || family == figure || family == spacing || family == counterpoint) return 2.5;
  if (family == short_figure || family == pairs || family == recurrence) return 2;
  if (family == voice || family == timed_harmony || family == degrees) return 1.5;
  return 1;
}

Pitches struck_within(Past past, std::size_t reach) {
  Pitches heard;
  for (std::size_t back = 0; back < reach; ++back) heard.add(past[back].struck);
  return heard;
}

inline int top_step(Past past, std::size_t back) {
  return past[back].struck.top() - past[back + 1].struck.top();
}

void count_voicing(Past past, Counts& counts) {
  const Chord& chord = past[0];
  count_spacing(chord.sounding, counts.of(Pattern::spacing));
  counts.add(Pattern::struck_shape, chord.struck.shape(),
             clip(chord.struck.bottom() - past[1].struck.bottom(), 3));
  for (const auto& note : chord.notes) counts.add(Pattern::pitch, note.pitch, size_up_to(chord, 4));
  count_figures(struck_within(past, longest_reach), counts.of(Pattern::figure));

  // Each three neighbouring pitches of the last three chords, and which of them are struck now.
  int lower = -1;
  int low = -1;
  unsigned struck = 0;  // a bit each
  struck_within(past, 3).for_each([&](int pitch) {
    struck = struck << 1 | static_cast<unsigned>(chord.struck.has(pitch));
    if (lower >= 0) counts.add(Pattern::short_figure, low - lower, pitch - low, struck & 0b111);
    lower = low;
    low = pitch;
  });
}

void count_harmony(Past past, Counts& counts) {
  counts.add(Pattern::close_harmony, 2, above_bass(struck_within(past, 2)));
  counts.add(Pattern::close_harmony, 4, above_bass(struck_within(past, 4)));

  constexpr double beat_seconds = 0.5;
  constexpr double bar_seconds = 1.5;
  Pitches heard;
  std::size_t back = 0;
  const auto is_within = [&](double seconds) {
    return back < past.size() && past[0].start - past[back].start < seconds;
  };
  for (; is_within(beat_seconds); ++back) heard.add(past[back].sounding);
  counts.add(Pattern::timed_harmony, 0, above_bass(heard));
  for (; is_within(bar_seconds); ++back) heard.add(past[back].struck);
  counts.add(Pattern::timed_harmony, 1, in_any_key(heard.classes()));
}

void count_motion(Past past, Counts& counts) {
  const Chord& chord = past[0];
  const int top = chord.sounding.top();
  const int bottom = chord.sounding.bottom();
  counts.add(Pattern::counterpoint, (top - bottom) % 12, clip(top - past[1].sounding.top(), 5),
             clip(bottom - past[1].sounding.bottom(), 5));
  counts.add(Pattern::tune_rhythm, clip(top_step(past, 0), 7), clip(top_step(past, 1), 7),
             clip(log_step(past.gap(0) / past.gap(1), 1), 2));
  for (const std::size_t back : {2U, 3U, 4U, 6U, 8U}) {
    counts.add(Pattern::outline, back, clip(chord.struck.top() - past[back].struck.top(), 12),
               clip(chord.struck.bottom() - past[back].struck.bottom(), 2));
  }
  const int size = size_up_to(chord, 3);
  for (std::size_t back = 1; back <= 3; ++back) {
    for (const auto& earlier : past[back].notes) {
      for (const auto& note : chord.notes) counts.add(Pattern::pairs, back, size, note.pitch - earlier.pitch);
    }
  }
}

/// Follows the top note, passing over chords that are struck below one that is held.
class Tune {
 public:
  void follow(const Chord& chord, bool is_new, Counts& counts) {
    const int pitch = chord.struck.top();
    if (pitch != chord.sounding.top()) return;
    steps_ = {clip(pitch - last_, 12), steps_[0], steps_[1]};
    last_ = pitch;
    if (is_new) counts.add(Pattern::melody, steps_[0], steps_[1], steps_[2]);
  }

 private:
  int last_ = 0;
  std::array<int, 3> steps_{};  ///< latest first
};

/// Follows the key of each passage, and counts harmonies by their place in it and in the piece's key.
class Keys {
 public:
  explicit Keys(std::span<const Chord> chords) : chords_(chords), home_(tonality_of(chords)) {}

  void follow(Past past, bool is_new, Counts& counts) {
    const std::size_t at = past.size() - 1;
    if (at % chords_per_look == 0) look_around(at);
    if (!is_new) return;
    counts.add(Pattern::degrees, key_.minor, above(struck_within(past, 4).classes(), key_.tonic));
    counts.add(Pattern::modulation, 0, home_.minor, key_.minor, (key_.tonic + 12 - home_.tonic) % 12);
    counts.add(Pattern::modulation, 1, previous_.minor, key_.minor, (key_.tonic + 12 - previous_.tonic) % 12);
    counts.add(Pattern::modulation, 2, home_.minor, above(past[0].sounding.classes(), home_.tonic));
  }

 private:
  static constexpr std::size_t chords_per_look = 8;
  static constexpr std::size_t margin = 20;  ///< chords before and after those, which help to tell their key

  void look_around(std::size_t at) {
    const std::size_t first = at - std::min(at, margin);
    const std::size_t end = std::min(at + chords_per_look + margin, chords_.size());
    const Tonality found = tonality_of(chords_.subspan(first, end - first));
    if (found == key_) return;
    previous_ = key_;
    key_ = found;
  }

  std::span<const Chord> chords_;
  Tonality home_;
  Tonality key_ = home_;
  Tonality previous_ = home_;
};

/// Counts how long ago the same chord, motif, top note and bass were last struck: ostinatos and phrasing.
class Recurrence {
 public:
  void follow(Past past, bool is_new, Counts& counts) {
    if (past.size() <= 4) return;
    const Chord& chord = past[0];
    const auto since = [&](auto... parts) {
      return chords_since(hash_of(parts...), static_cast<int>(past.size()));
    };
    const int same_chord = since(0, chord.struck.shape(), chord.struck.bottom());
    const int same_motif = since(1, top_step(past, 0), top_step(past, 1), top_step(past, 2));
    const int same_top = since(2, chord.struck.top());
    const int same_bass = since(3, chord.struck.bottom());
    counts.add(Pattern::recurrence, 0, same_chord, same_motif);
    if (!is_new) return;
    counts.add(Pattern::recurrence, 1, std::min(same_top, 9), std::min(same_bass, 9), size_up_to(chord, 3));
  }

 private:
  static constexpr int bits = 15;
  static constexpr int exact = 32;  ///< longer waits go by doublings

  /// 0 for a first time. Two things may share a place in the table, and are then taken for one.
  int chords_since(std::uint64_t hash, int now) {
    const int last = std::exchange(last_[hash >> (64 - bits)], now);
    if (last == 0) return 0;
    const int wait = now - last;
    return wait <= exact ? wait
                         : exact + static_cast<int>(std::bit_width(static_cast<unsigned>(wait / exact)));
  }

  std::vector<int> last_ = std::vector<int>(1U << bits);
};

void count_all(std::span<const midi::Note> notes, Counts& counts) {
  const Chords chords(notes);
  Repeats repeats;
  Voices voices;
  Tune tune;
  Keys keys(chords.all());
  Recurrence recurrence;
  for (std::size_t size = 1; size <= chords.all().size(); ++size) {
    const Past past(chords.all().first(size));
    // A repeated passage says nothing more about its composer.
    const bool is_new = repeats.is_new(past) && size > longest_reach;
    voices.follow(past, is_new, counts.of(Pattern::voice));
    tune.follow(past[0], is_new, counts);
    keys.follow(past, is_new, counts);
    recurrence.follow(past, is_new, counts);
    if (!is_new) continue;
    count_voicing(past, counts);
    count_harmony(past, counts);
    count_motion(past, counts);
  }
}

}  // namespace

void list_composition_tokens(std::span<const midi::Note> notes, const OnToken& take) {
  Counts counts(&take);
  count_all(notes, counts);
}

SparseRow composition(std::span<const midi::Note> notes) {
  Counts counts;
  count_all(notes, counts);
  return counts.row(weight_of, [](float count) { return std::sqrt(count); });
}

}  // namespace earmark::features
