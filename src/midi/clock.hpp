#pragma once

#include "midi/events.hpp"

namespace earmark::midi {

/// Turns ticks into seconds.
class Clock {
 public:
  /// `division` is the last field of the file's header. Throws Error if it gives no length to a tick.
  Clock(unsigned division, std::vector<Tempo> tempos);

  double seconds_at(double tick) const;

 private:
  /// A stretch at one tempo.
  struct Span {
    double tick = 0;  ///< when it begins
    double seconds = 0;
    double tick_seconds = 0;

    double seconds_at(double later_tick) const { return seconds + (later_tick - tick) * tick_seconds; }
  };
  std::vector<Span> spans_;
};

}  // namespace earmark::midi
