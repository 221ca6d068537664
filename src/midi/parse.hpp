#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace earmark::midi {

/// The largest file that is read, in bytes. An hour of piano with its pedalling takes under 1 MiB.
inline constexpr std::size_t size_limit = std::size_t{16} << 20;

struct Note {
  double start = 0;           ///< seconds
  double end = 0;             ///< seconds; when the key is let go, whatever the pedal does
  std::uint8_t pitch = 0;     ///< 0 to 127; 60 is middle C
  std::uint8_t velocity = 0;  ///< 1 to 127

  bool operator==(const Note&) const = default;
};

struct Piece {
  std::vector<Note> notes;    ///< the pitched notes of all tracks, by start
  std::size_t drum_hits = 0;  ///< notes left out because their key picks a drum and not a pitch
  double seconds = 0;         ///< to the end of the last track
  std::string warning;        ///< the first damage found; empty if there was none
};

/// Reads a Standard MIDI File as leniently as a player does. Throws Error, giving the cause without a file
/// name, if the bytes are not MIDI, exceed `size_limit`, or are damaged before any note.
Piece parse(std::string_view bytes);

}  // namespace earmark::midi
