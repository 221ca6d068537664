#pragma once

#include <span>

#include "midi/events.hpp"
#include "midi/parse.hpp"

namespace earmark::midi {

/// Makes a note, timed in ticks, of each note-on in turn. Every track's events must close with its end.
///
/// Where a track has a note-off for each note-on of a key, overlapping notes end oldest first. A note-on with
/// none of its own ends when a synthesizer would end it: at the next note-off of its key, or All Notes Off of
/// its channel, in any track. Failing that, it ends with its track.
std::vector<Note> pair_notes(std::span<const KeyEvent> events);

}  // namespace earmark::midi
