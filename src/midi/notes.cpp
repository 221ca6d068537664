#include "midi/notes.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace earmark::midi {
namespace {

using Kind = KeyEvent::Kind;
using EventIndex = std::uint32_t;

template <class T>
using ForEachKey = std::array<std::array<T, pitch_count>, channel_count>;

/// A note-on with no note-off of its own.
struct Unpaired {
  EventIndex index;
  double track_end;  ///< in ticks
};

/// Goes backwards, so that each note-on takes up one of the note-offs that lie between it and the next All
/// Notes Off or the end of its track. Those that find none are returned, in order.
std::vector<Unpaired> find_unpaired(std::span<const KeyEvent> events) {
  struct NoteOffs {
    int count = 0;
    EventIndex stop = 0;  ///< the count holds only while this is its channel's stop
  };
  ForEachKey<NoteOffs> note_offs{};
  std::array<EventIndex, channel_count> stops{};  // the next event that ends all of a channel's notes
  double track_end = 0;
  std::vector<Unpaired> unpaired;
  for (auto index = static_cast<EventIndex>(events.size()); index-- > 0;) {
    const KeyEvent& event = events[index];
    NoteOffs& later = note_offs[event.channel][event.pitch];
    if (later.stop != stops[event.channel]) later = {.count = 0, .stop = stops[event.channel]};

    const int left = later.count + (event.kind == Kind::note_off ? 1 : -1);
    if (event.kind == Kind::all_notes_off) {
      stops[event.channel] = index;
    } else if (event.kind == Kind::end_of_track) {
      stops.fill(index);
      track_end = event.tick;
    } else if (left >= 0) {  // one branch for ons and offs, whose order a processor cannot predict
      later.count = left;
    } else {
      unpaired.push_back({.index = index, .track_end = track_end});
    }
  }
  std::ranges::reverse(unpaired);
  return unpaired;
}

/// The events of all tracks that silence a key, in the order in which a player sends them.
class Releases {
 public:
  explicit Releases(std::span<const KeyEvent> events) : events_(events), by_key_(channel_count * keys) {
    for (EventIndex index = 0; index < events.size(); ++index) {
      const KeyEvent& event = events[index];
      if (event.kind == Kind::note_off) by_key_[event.channel * keys + event.pitch].push_back(index);
      if (event.kind == Kind::all_notes_off) by_key_[event.channel * keys + every_pitch].push_back(index);
    }
    for (auto& indices : by_key_) std::ranges::sort(indices, {}, [&](EventIndex i) { return order_of(i); });
  }

  /// The tick of the first that follows a note-on.
  std::optional<double> after(EventIndex note_on) const {
    const KeyEvent& event = events_[note_on];
    std::optional<double> first;
    for (const int pitch : {int{event.pitch}, every_pitch}) {
      const auto& indices = by_key_[event.channel * keys + pitch];
      const auto next =
          std::ranges::upper_bound(indices, order_of(note_on), {}, [&](EventIndex i) { return order_of(i); });
      if (next != indices.end() && (!first || events_[*next].tick < *first)) first = events_[*next].tick;
    }
    return first;
  }

 private:
  static constexpr int every_pitch = pitch_count;  // stands for All Notes Off
  static constexpr std::size_t keys = pitch_count + 1;

  std::pair<double, EventIndex> order_of(EventIndex index) const { return {events_[index].tick, index}; }

  std::span<const KeyEvent> events_;
  std::vector<std::vector<EventIndex>> by_key_;
};

/// The notes that each key holds, oldest first.
class HeldNotes {
 public:
  void press(const KeyEvent& event, std::uint32_t note) {
    Queue& queue = queues_[event.channel][event.pitch];
    if (queue.size++ == 0) {
      queue.oldest = note;
    } else {
      next_.resize(note);
      next_[queue.newest] = note;
    }
    queue.newest = note;
  }

  std::optional<std::uint32_t> release_oldest(const KeyEvent& event) {
    Queue& queue = queues_[event.channel][event.pitch];
    if (queue.size == 0) return {};
    const auto note = queue.oldest;
    if (--queue.size > 0) queue.oldest = next_[note];
    return note;
  }

 private:
  struct Queue {
    std::uint32_t size = 0;
    std::uint32_t oldest = 0;
    std::uint32_t newest = 0;
  };
  ForEachKey<Queue> queues_{};
  std::vector<std::uint32_t> next_;  ///< for a note, the one after it in its queue
};

}  // namespace

std::vector<Note> pair_notes(std::span<const KeyEvent> events) {
  const auto unpaired = find_unpaired(events);
  auto next_unpaired = unpaired.begin();
  std::optional<Releases> releases;  // most files do without
  if (!unpaired.empty()) releases.emplace(events);

  std::vector<Note> notes;
  notes.reserve(events.size() / 2);
  HeldNotes held;
  for (EventIndex index = 0; index < events.size(); ++index) {
    const KeyEvent& event = events[index];
    if (event.kind == Kind::note_off) {
      if (const auto note = held.release_oldest(event)) notes[*note].end = event.tick;
    }
    if (event.kind != Kind::note_on) continue;

    Note& note = notes.emplace_back();
    note = {.start = event.tick, .pitch = event.pitch, .velocity = event.velocity};
    if (next_unpaired != unpaired.end() && next_unpaired->index == index) {
      note.end = releases->after(index).value_or(next_unpaired->track_end);
      ++next_unpaired;
    } else {
      held.press(event, static_cast<std::uint32_t>(notes.size() - 1));
    }
  }
  return notes;
}

}  // namespace earmark::midi
