#include "features/chords.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace earmark::features {
namespace {

constexpr double chord_seconds = 0.035;
constexpr double held_seconds = 0.08;  // a shorter overlap is only legato

}  // namespace

Chords::Chords(std::span<const midi::Note> notes_by_start) {
  notes_.reserve(notes_by_start.size());  // the chords point into it
  chords_.reserve(notes_by_start.size());
  std::array<midi::Note, 128> longest;  // of this chord's notes at each pitch
  std::array<double, 128> held_until{};
  Pitches sounding;
  for (auto note = notes_by_start.begin(); note != notes_by_start.end();) {
    const double start = note->start;
    Pitches(sounding).for_each([&](int pitch) {
      if (held_until[pitch] <= start + held_seconds) sounding.remove(pitch);
    });
    Pitches struck;
    for (; note != notes_by_start.end() && note->start <= start + chord_seconds; ++note) {
      midi::Note& kept = longest[note->pitch];
      if (!struck.has(note->pitch) ||
          std::tie(note->end, note->velocity) > std::tie(kept.end, kept.velocity)) {
        kept = *note;
      }
      held_until[note->pitch] = std::max(held_until[note->pitch], note->end);
      struck.add(note->pitch);
      sounding.add(note->pitch);
    }
    const auto before = std::ssize(notes_);
    struck.for_each([&](int pitch) { notes_.push_back(longest[pitch]); });
    const auto first = notes_.begin() + before;
    constexpr int half = Chord::most_notes / 2;
    if (notes_.end() - first > Chord::most_notes) notes_.erase(first + half, notes_.end() - half);
    chords_.push_back(
        {.start = start, .notes = {first, notes_.end()}, .struck = struck, .sounding = sounding});
  }
}

}  // namespace earmark::features
