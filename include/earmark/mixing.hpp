#pragma once

#include <optional>
#include <string_view>

#include "earmark/key.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

/// Tempo, key and energy as a DJ goes by them, and whether one track can be mixed into another.
namespace earmark {

/// Both ends are included.
struct NumberRange {
  double least = 0;
  double most = 0;
};

/// From "120-130", "120-" or "-130". A single number stands for all that round to it. They throw for
/// anything else, and for an energy that is not from 0 to 1.
NumberRange parse_bpm_range(std::string_view text);
NumberRange parse_energy_range(std::string_view text);

/// It goes by tenths of a BPM, so that 128.02 is in 120-128.
bool has_tempo(const NumberRange& range, double bpm);

struct Mixing {
  std::optional<double> bpm;     ///< empty with no steady beat
  std::optional<Key> key;        ///< the best guess, sure or not
  std::optional<double> energy;  ///< from 0 to 1
  bool bpm_is_sure = false;
  bool key_is_sure = false;
};

/// A correction comes first, then what the person has put in the file's tags, and then what was heard.
Mixing mixing_of(const Track& track);

/// The most by which a deck usually changes a tempo.
inline constexpr double most_tempo_change = 0.06;

/// From one track of a set to the next.
struct Step {
  /// Such as 0.02 for 2% faster, counting half and double time. Empty if either track has no tempo.
  std::optional<double> tempo_change;
  bool tempo_fits = false;
  bool key_fits = false;  ///< both keys are known, and the same or neighbours on the Camelot wheel

  bool is_smooth() const { return tempo_fits && key_fits; }
};

Step step_between(const Mixing& from, const Mixing& to);

}  // namespace earmark

#pragma GCC visibility pop
