#include "midi/tracks.hpp"

#include <algorithm>

namespace earmark::midi {

using namespace std::string_view_literals;

namespace {
constexpr double still_held = -1;
}

/// Reads a track's bytes. After a fault it gives zeros, so that an event is checked once, at its end.
class Tracks::Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  unsigned peek() const { return at_end() ? 0 : static_cast<std::uint8_t>(rest_.front()); }

  unsigned byte() {
    if (at_end()) return fail("is cut short");
    const unsigned value = peek();
    rest_.remove_prefix(1);
    return value;
  }

  /// A variable-length quantity.
  unsigned number() {
    unsigned value = 0;
    for (int length = 0; length < 4; ++length) {
      const unsigned part = byte();
      value = value << 7 | (part & 0x7f);
      if (part < 0x80) return value;
    }
    return fail("has a number longer than four bytes");
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) fail("is cut short");
    const auto taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  unsigned fail(std::string_view cause) {
    if (fault.empty()) fault = cause;
    rest_ = {};
    return 0;
  }

  std::string_view fault;

 private:
  std::string_view rest_;
};

double Tracks::read(std::string_view body, double tick) {
  tick_ = tick;
  track_start_ = notes.size();
  damage = {};
  saw_end = false;
  Cursor cursor(body);
  unsigned running_status = 0;  // the standard cancels it at a system event, but players keep it
  while (!saw_end && !cursor.at_end()) {
    tick_ += cursor.number();
    if (cursor.at_end()) cursor.fail("is cut short");
    const unsigned status = cursor.peek() >= 0x80 ? cursor.byte() : running_status;
    if (status == 0) {
      cursor.fail("has data that belongs to no event");
    } else if (status < 0xf0) {
      running_status = status;
      channel_event(status, cursor);
    } else {
      system_event(status, cursor);
    }
    if (cursor.fault.empty()) tick = tick_;
  }
  if (!cursor.fault.empty()) damage = cursor.fault;
  for (std::size_t i = track_start_; i < notes.size(); ++i) {
    if (notes[i].end == still_held) notes[i].end = tick;
  }
  return tick;
}

inline void Tracks::channel_event(unsigned status, Cursor& cursor) {
  const unsigned kind = status >> 4;
  const unsigned channel = status & 0xf;
  unsigned first = cursor.byte();
  unsigned second = kind == 0xc || kind == 0xd ? 0 : cursor.byte();
  if (!cursor.fault.empty()) return;
  if ((first | second) > 127) {
    damage = "has a value above 127";
    first = std::min(first, 127U);
    second = std::min(second, 127U);
  }
  if (kind == 0x9 && second > 0) {
    press(channel, first, second);
  } else if (kind == 0x8 || kind == 0x9) {
    release(held_[channel][first]);
  } else if (kind == 0xb) {
    control(channel, first, second);
  }
}

inline void Tracks::system_event(unsigned status, Cursor& cursor) {
  if (status == 0xff) {
    const unsigned type = cursor.byte();
    saw_end = type == 0x2f;
    if (saw_end) return;
    Cursor data(cursor.take(cursor.number()));
    if (type == 0x51) {
      unsigned microseconds = 0;
      for (int i = 0; i < 3; ++i) microseconds = microseconds << 8 | data.byte();
      if (microseconds > 0 && data.fault.empty()) tempos.push_back({tick_, microseconds * 1e-6});
    }
  } else if (status == 0xf0 || status == 0xf7) {
    exclusive(cursor.take(cursor.number()));
  } else {  // messages meant for a cable, which some recorders leave in
    cursor.take(status == 0xf2 ? 2 : status == 0xf1 || status == 0xf3 ? 1 : 0);
  }
}

void Tracks::control(unsigned channel, unsigned number, unsigned value) {
  constexpr unsigned bank_select = 0, all_sound_off = 120, all_notes_off = 123;
  if (number == bank_select) {
    constexpr unsigned gm2_drums = 120, gm2_melody = 121, xg_effects = 126;
    if (value == gm2_drums || (is_xg_ && value >= xg_effects)) drum_channels_[channel] = true;
    if (value == gm2_melody) drum_channels_[channel] = false;
  } else if (number == all_sound_off || number == all_notes_off) {
    for (Held& held : held_[channel]) {
      while (release(held)) continue;
    }
  }
}

/// A message is: maker, device, model, then what is particular to the model.
void Tracks::exclusive(std::string_view message) {
  if (message.size() < 7) return;
  if (message[0] == 0x43 && message.substr(2, 4) == "\x4c\x00\x00\x7e"sv) is_xg_ = true;
  const bool is_gs_part =
      message[0] == 0x41 && message.substr(2, 3) == "\x42\x12\x40"sv && message[5] >> 4 == 1;
  if (is_gs_part && message[6] == 0x15 && message.size() > 7) {
    const int part = message[5] & 0xf;  // GS counts the usual drum channel first
    drum_channels_[part == 0 ? 9 : part <= 9 ? part - 1 : part] = message[7] != 0;
  }
}

inline void Tracks::press(unsigned channel, unsigned pitch, unsigned velocity) {
  if (drum_channels_[channel]) {
    ++drum_hits;
    return;
  }
  Held& held = held_[channel][pitch];
  const auto index = static_cast<std::uint32_t>(notes.size());
  (is_empty(held) ? held.first : next_held_[held.last]) = index;
  held.last = index;
  next_held_.push_back(none);
  notes.push_back({tick_, still_held, static_cast<std::uint8_t>(pitch), static_cast<std::uint8_t>(velocity)});
}

inline bool Tracks::release(Held& held) {
  if (is_empty(held)) return false;
  notes[held.first].end = tick_;
  held.first = next_held_[held.first];
  return true;
}

}  // namespace earmark::midi
