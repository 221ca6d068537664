#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

#include "midi/parse.hpp"

namespace earmark::midi {

struct Tempo {
  double tick = 0;
  double beat_seconds = 0.5;
};

/// Gathers the events of a file's tracks, read one after another. Times are in ticks, which a double holds
/// exactly for any file within the size limit.
class Tracks {
 public:
  /// Reads the body of one track that begins at `tick`, as far as it makes sense. Gives the tick of its end.
  double read(std::string_view body, double tick);

  std::vector<Note> notes;
  std::vector<Tempo> tempos;
  std::size_t drum_hits = 0;
  std::string_view damage;  ///< what is wrong with the last track, such as "is cut short", or empty
  bool saw_end = false;     ///< whether the last track came to an end-of-track event

 private:
  class Cursor;
  static constexpr std::uint32_t none = UINT32_MAX;

  /// The notes that one key has sounding, oldest first, linked through `next_held_`.
  struct Held {
    std::uint32_t first = none;
    std::uint32_t last = none;
  };

  void channel_event(unsigned status, Cursor& cursor);
  void system_event(unsigned status, Cursor& cursor);
  void control(unsigned channel, unsigned number, unsigned value);
  void exclusive(std::string_view message);
  void press(unsigned channel, unsigned pitch, unsigned velocity);
  bool release(Held& held);  ///< ends the oldest note, if there is one
  bool is_empty(const Held& held) const { return held.first == none || held.first < track_start_; }

  double tick_ = 0;
  std::size_t track_start_ = 0;  ///< the index of this track's first note
  std::array<std::array<Held, 128>, 16> held_;
  std::vector<std::uint32_t> next_held_;  ///< one for each note
  std::bitset<16> drum_channels_ = 1U << 9;
  bool is_xg_ = false;
};

}  // namespace earmark::midi
