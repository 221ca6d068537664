#include "midi/parse.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "midi/clock.hpp"
#include "midi/drums.hpp"
#include "midi/notes.hpp"
#include "midi/track.hpp"

namespace earmark::midi {
namespace {

using namespace std::string_view_literals;

constexpr auto header_mark = "MThd\0\0\0"sv;  // with the top of its length, to pass over the word in text
constexpr auto track_mark = "MTrk"sv;
constexpr std::size_t chunk_head = 8;  // a name and a length

std::size_t big_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::string_view from(std::string_view bytes, std::size_t position) {
  return bytes.substr(std::min(position, bytes.size()));
}

/// Whether `bytes` begin with a chunk: a known name, or a printable one and a length that fits.
bool begins_chunk(std::string_view bytes) {
  if (bytes.starts_with(track_mark) || bytes.starts_with(header_mark)) return true;
  return bytes.size() >= chunk_head && big_endian(bytes.substr(4, 4)) <= bytes.size() - chunk_head &&
         std::ranges::all_of(bytes.substr(0, 4), [](char c) { return c >= ' ' && c <= '~'; });
}

struct Chunk {
  std::string_view body;
  bool is_track = false;
  bool is_short = false;  ///< the file ends before its stated length
};

/// Takes the chunk at the front of `rest`, leaving another there or nothing. Files often state a wrong
/// length, so one that leads neither to the end nor to a chunk gives way to a search for the next track.
Chunk take_chunk(std::string_view& rest) {
  const bool is_track = rest.starts_with(track_mark);
  const std::size_t stated = big_endian(rest.substr(4, 4));
  rest.remove_prefix(chunk_head);
  const bool is_right = stated == rest.size() || begins_chunk(from(rest, stated));
  const auto body = rest.substr(0, is_right ? stated : rest.find(track_mark));
  rest.remove_prefix(body.size());
  return {.body = body, .is_track = is_track, .is_short = rest.empty() && body.size() < stated};
}

/// Takes out the note-ons whose key picks a drum, and gives their count.
std::size_t remove_drum_hits(Events& events) {
  const DrumChannels drums(std::move(events.settings));
  return std::erase_if(events.keys, [&](const KeyEvent& event) {
    return drums.plays_drums(event.channel, event.tick) && event.kind == KeyEvent::Kind::note_on;
  });
}

}  // namespace

Piece parse(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty");
  if (bytes.size() > size_limit)
    throw Error(fmt::format("a MIDI file may have at most {} MiB", size_limit >> 20));
  // Searching for the header also unwraps RIFF RMID and MacBinary.
  auto rest = from(bytes, bytes.find(header_mark));
  if (rest.empty()) throw Error("not a MIDI file: it has no MThd header");
  constexpr std::size_t header_fields = 6;  // bytes: the type, the count of tracks and the division
  if (rest.size() < chunk_head + header_fields) throw Error("the MIDI header is cut short");
  const bool tracks_follow_each_other = big_endian(rest.substr(8, 2)) == 2;
  const std::size_t stated_tracks = big_endian(rest.substr(10, 2));
  const auto division = static_cast<unsigned>(big_endian(rest.substr(12, 2)));
  take_chunk(rest);

  Piece piece;
  const auto warn = [&](std::string text) {
    if (piece.warning.empty()) piece.warning = std::move(text);
  };
  Events events;
  events.keys.reserve(rest.size() / 3);  // a note event is at least three bytes
  std::size_t count = 0;
  double last_tick = 0;
  while (rest.size() >= chunk_head && !rest.starts_with(header_mark)) {
    const Chunk chunk = take_chunk(rest);
    if (!chunk.is_track) continue;
    ++count;
    if (tracks_follow_each_other) events.tempos.push_back({.tick = last_tick});
    const TrackEnd end = read_track(chunk.body, tracks_follow_each_other ? last_tick : 0, events);
    last_tick = std::max(last_tick, end.tick);
    if (!end.damage.empty()) warn(fmt::format("MIDI track {} {}", count, end.damage));
    if (chunk.is_short && !end.is_marked) warn(fmt::format("MIDI track {} is cut short", count));
  }
  if (count < stated_tracks) warn(fmt::format("only {} of {} MIDI tracks are there", count, stated_tracks));
  if (rest.starts_with(header_mark)) warn("a second MIDI file follows the first and was not read");

  piece.drum_hits = remove_drum_hits(events);
  piece.notes = pair_notes(events.keys);
  if (!piece.warning.empty() && piece.notes.empty() && piece.drum_hits == 0) throw Error(piece.warning);

  const Clock clock(division, std::move(events.tempos));
  piece.seconds = clock.seconds_at(last_tick);
  if (!std::ranges::is_sorted(piece.notes, {}, &Note::start))
    std::ranges::stable_sort(piece.notes, {}, &Note::start);
  for (Note& note : piece.notes) {
    note.start = clock.seconds_at(note.start);
    note.end = clock.seconds_at(note.end);
  }
  return piece;
}

}  // namespace earmark::midi
