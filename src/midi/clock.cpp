#include "midi/clock.hpp"

#include <algorithm>

#include "earmark/error.hpp"

namespace earmark::midi {

Clock::Clock(unsigned division, std::vector<Tempo> tempos) {
  // With SMPTE timing, the high byte is minus the frames in a second, and the low byte the ticks in a frame.
  // Otherwise the division is the ticks in a beat.
  const bool is_smpte = division >= 0x8000;
  const double ticks = is_smpte ? division & 0xff : division;
  if (ticks == 0) throw Error("the MIDI header gives a time division of zero");
  if (is_smpte) {
    constexpr double drop_frame_rate = 30 / 1.001;  // which is written as 29
    const double frames = 256 - (division >> 8);
    spans_.push_back({.tick_seconds = 1 / (ticks * (frames == 29 ? drop_frame_rate : frames))});
    return;
  }
  std::ranges::stable_sort(tempos, {}, &Tempo::tick);
  spans_.push_back({.tick_seconds = Tempo{}.beat_seconds / ticks});
  for (const Tempo& tempo : tempos) {
    spans_.push_back({.tick = tempo.tick,
                      .seconds = spans_.back().seconds_at(tempo.tick),
                      .tick_seconds = tempo.beat_seconds / ticks});
  }
}

double Clock::seconds_at(double tick) const {
  if (tick >= spans_.back().tick) return spans_.back().seconds_at(tick);  // as in a file of one tempo
  return std::prev(std::ranges::upper_bound(spans_, tick, {}, &Span::tick))->seconds_at(tick);
}

}  // namespace earmark::midi
