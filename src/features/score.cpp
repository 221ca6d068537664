#include "features/score.hpp"

#include <algorithm>
#include <cmath>

#include "features/tokens.hpp"

// A token is a few small integers. The divisors and limits here are the widths of their bins: in semitones
// for a pitch, and in MIDI's units for a velocity. Stored models depend on every one. See docs/midi.md.
namespace earmark::features {
namespace {

using ScoreTally = Tally<Family, score_columns, score_block>;
static_assert(static_cast<std::uint32_t>(Family::loudness) * score_block == score_written_columns);
static_assert((static_cast<std::uint32_t>(Family::rest) + 1) * score_block == score_columns);

/// The families that tell composers apart best count double.
double weight_of(Family family) {
  using enum Family;
  return family == spacing || family == figure || family == voice || family == loudness ? 2 : 1;
}

/// The pitches struck in the last few chords, at several reaches.
void count_harmony(Past past, ScoreTally& tally) {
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
  count_figures(within(8), tally.of(Family::figure));
  tally.add(Family::wide_harmony, 12, above_bass(within(12)));
  tally.add(Family::scale, 16, in_any_key(within(16).classes()));
  tally.add(Family::wide_harmony, 24, above_bass(within(24)));
}

void count_texture(const Chord& chord, ScoreTally& tally) {
  tally.add(Family::shape, chord.sounding.shape());
  count_spacing(chord.sounding, tally.of(Family::spacing));
  tally.add(Family::compass, chord.sounding.bottom() / 4, chord.sounding.top() / 4);
  tally.add(Family::compass, chord.struck.bottom() / 6, chord.struck.top() / 6, size_up_to(chord, 6));
}

void count_motion(Past past, ScoreTally& tally) {
  if (past.size() < 5) return;
  const auto step = [&](std::size_t back) { return past[back].struck.top() - past[back + 1].struck.top(); };
  const auto slowing = [&](std::size_t back) { return log_step(past.gap(back) / past.gap(back + 1), 1); };
  const int latest = slowing(0);
  tally.add(Family::leaps, clip(step(0), 24), clip(step(1), 24));
  tally.add(Family::tune_rhythm, clip(step(0), 7), clip(step(1), 7), clip(latest, 2));
  tally.add(Family::rhythm, clip(latest, 3), clip(slowing(1), 3), clip(slowing(2), 3));
  tally.add(Family::harmony_length, above_bass(past[1].sounding), log_step(past.gap(0), 0.7F));
}

/// Follows the dynamics and the silences. It looks at the chord before the latest, whose length is known.
class Playing {
 public:
  void follow(Past past, bool counts, ScoreTally& tally) {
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
  static void count_touch(const Chord& chord, ScoreTally& tally) {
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

void count_all(std::span<const midi::Note> notes, ScoreTally& tally) {
  const Chords chords(notes);
  Repeats repeats;
  Voices voices;
  Playing playing;
  for (std::size_t size = 1; size <= chords.all().size(); ++size) {
    const Past past(chords.all().first(size));
    // A repeated passage says nothing more about its composer.
    const bool counts = repeats.is_new(past);
    voices.follow(past, counts, tally.of(Family::voice));
    playing.follow(past, counts, tally);
    if (!counts) continue;
    count_texture(past[0], tally);
    count_harmony(past, tally);
    count_motion(past, tally);
  }
}

}  // namespace

void list_score_tokens(std::span<const midi::Note> notes, const OnToken& take) {
  ScoreTally tally(&take);
  count_all(notes, tally);
}

SparseRow score(std::span<const midi::Note> notes) {
  ScoreTally tally;
  count_all(notes, tally);
  return tally.row(weight_of, [](float count) { return std::log(1 + count); });
}

}  // namespace earmark::features
