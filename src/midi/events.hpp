#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

/// Times here are in ticks, which a double holds exactly for any file within the size limit.
namespace earmark::midi {

inline constexpr int channel_count = 16;
inline constexpr int pitch_count = 128;

/// An event that starts or ends notes.
struct KeyEvent {
  enum class Kind : std::uint8_t { note_on, note_off, all_notes_off, end_of_track };

  double tick = 0;
  Kind kind = Kind::note_on;
  std::uint8_t channel = 0;  ///< from 0
  std::uint8_t pitch = 0;
  std::uint8_t velocity = 0;
};

/// An event that may turn a channel to drums or back: a system exclusive message, or else a bank select.
struct Setting {
  double tick = 0;
  std::string_view exclusive;  ///< without its status and length
  std::uint8_t channel = 0;
  std::uint8_t bank = 0;  ///< the most significant byte
};

struct Tempo {
  double tick = 0;
  double beat_seconds = 0.5;
};

/// The events of a file that bear on its notes, track after track.
struct Events {
  std::vector<KeyEvent> keys;
  std::vector<Setting> settings;
  std::vector<Tempo> tempos;
};

}  // namespace earmark::midi
