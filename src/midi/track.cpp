#include "midi/track.hpp"

#include <algorithm>

#include "midi/message.hpp"

namespace earmark::midi {
namespace {

using Kind = KeyEvent::Kind;

/// Editors that shorten a text sometimes leave its old length, which then takes in the next events.
enum class TextLengths { as_stated, found };

/// Whether the bytes begin with a run of faultless messages, the first of which has a status of its own.
bool begins_messages(std::string_view bytes) {
  constexpr int run = 16;
  MessageReader reader(bytes);
  for (int i = 0; i < run; ++i) {
    const Message message = reader.next();
    if (!reader.fault().empty() || message.has_bad_data()) return false;
    if (message.ends_track() || message.is_text()) break;  // a text's length may be wrong too
  }
  return true;
}

/// What follows a text in its track: from the first place in it where messages begin, else from its end.
std::string_view after_text(std::string_view text, std::string_view track) {
  const auto rest = track.substr(text.data() - track.data());
  std::size_t length = 0;
  while (length < text.size() && !begins_messages(rest.substr(length))) ++length;
  return rest.substr(length);
}

void add_tempo(std::string_view body, double tick, Events& events) {
  constexpr std::size_t size = 3;
  if (body.size() < size) return;
  unsigned microseconds = 0;
  for (const std::uint8_t byte : body.substr(0, size)) microseconds = microseconds << 8 | byte;
  if (microseconds > 0) events.tempos.push_back({.tick = tick, .beat_seconds = microseconds * 1e-6});
}

void add(const Message& message, double tick, Events& events) {
  constexpr unsigned bank_select = 0;
  constexpr unsigned all_sound_off = 120;
  constexpr unsigned all_notes_off = 123;
  const auto kind = message.kind();
  const auto channel = message.channel();
  const auto first = static_cast<std::uint8_t>(std::min(message.first, largest_data_byte));
  const auto second = static_cast<std::uint8_t>(std::min(message.second, largest_data_byte));

  if (kind == status::note_on || kind == status::note_off) {
    events.keys.push_back({.tick = tick,
                           .kind = kind == status::note_on && second > 0 ? Kind::note_on : Kind::note_off,
                           .channel = channel,
                           .pitch = first,
                           .velocity = second});
  } else if (kind == status::control_change && first == bank_select) {
    events.settings.push_back({.tick = tick, .channel = channel, .bank = second});
  } else if (kind == status::control_change && (first == all_sound_off || first == all_notes_off)) {
    events.keys.push_back({.tick = tick, .kind = Kind::all_notes_off, .channel = channel});
  } else if (message.is_tempo()) {
    add_tempo(message.body, tick, events);
  } else if ((kind == status::exclusive || kind == status::escape) && !message.body.empty()) {
    events.settings.push_back({.tick = tick, .exclusive = message.body});
  }
}

TrackEnd read_with(TextLengths lengths, std::string_view body, double tick, Events& events) {
  TrackEnd end{.tick = tick};
  MessageReader reader(body);
  while (!end.is_marked && !reader.at_end()) {
    const Message message = reader.next();
    if (!reader.fault().empty()) {
      end.damage = reader.fault();
      break;
    }
    if (message.has_bad_data()) end.damage = "has a value above 127";
    if (lengths == TextLengths::found && message.is_text()) reader.go_to(after_text(message.body, body));
    end.tick += message.delta;
    // Some editors leave a mark in the middle of a track, with its notes after it.
    end.is_marked = message.ends_track() && !begins_messages(reader.rest());
    add(message, end.tick, events);
  }
  events.keys.push_back({.tick = end.tick, .kind = Kind::end_of_track});
  return end;
}

}  // namespace

TrackEnd read_track(std::string_view body, double tick, Events& events) {
  const auto keys_before = events.keys.size();
  const auto settings_before = events.settings.size();
  const auto tempos_before = events.tempos.size();
  const auto read = [&](TextLengths lengths) {
    events.keys.resize(keys_before);
    events.settings.resize(settings_before);
    events.tempos.resize(tempos_before);
    return read_with(lengths, body, tick, events);
  };

  if (const auto end = read(TextLengths::as_stated); end.damage.empty()) return end;
  // Other lengths are believed only if the track is then faultless to its end.
  if (const auto end = read(TextLengths::found); end.damage.empty() && end.is_marked) return end;
  return read(TextLengths::as_stated);
}

}  // namespace earmark::midi
