#pragma once

#include <cstdint>
#include <string_view>

/// The bytes of a track, as the Standard MIDI File specification lays them out.
namespace earmark::midi {

/// Status bytes. The low four bits of those below `exclusive` give a channel.
namespace status {
inline constexpr unsigned note_off = 0x80;
inline constexpr unsigned note_on = 0x90;
inline constexpr unsigned control_change = 0xb0;
inline constexpr unsigned program_change = 0xc0;
inline constexpr unsigned channel_pressure = 0xd0;
inline constexpr unsigned exclusive = 0xf0;
inline constexpr unsigned time_code = 0xf1;
inline constexpr unsigned song_position = 0xf2;
inline constexpr unsigned song_select = 0xf3;
inline constexpr unsigned escape = 0xf7;
inline constexpr unsigned meta = 0xff;
}  // namespace status

inline constexpr unsigned largest_data_byte = 0x7f;

struct Message {
  unsigned delta = 0;  ///< ticks since the one before
  unsigned status = 0;
  unsigned first = 0;  ///< the first data byte, or a meta event's type
  unsigned second = 0;
  std::string_view body;  ///< of a meta event or a system exclusive message

  unsigned kind() const { return status < status::exclusive ? status & 0xf0 : status; }
  std::uint8_t channel() const { return status & 0xf; }
  bool ends_track() const { return status == status::meta && first == 0x2f; }
  bool is_tempo() const { return status == status::meta && first == 0x51; }
  bool is_text() const { return status == status::meta && first >= 0x01 && first <= 0x0f; }
  bool has_bad_data() const { return status < status::exclusive && (first | second) > largest_data_byte; }
};

/// Reads messages. After a fault it gives zeros, so that a message is checked once, at its end.
class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  std::string_view fault() const { return fault_; }

  /// Reads on from other bytes, with the same running status.
  void go_to(std::string_view bytes) { rest_ = bytes; }

  /// As a call, it would keep the reader and the message in memory, and not in registers.
  [[gnu::always_inline]] Message next() {
    Message message{.delta = number()};
    if (at_end()) fail(cut_short);
    message.status = peek() > largest_data_byte ? byte() : running_status_;
    if (message.status == 0) {
      fail("has data that belongs to no event");
    } else if (message.status < status::exclusive) {
      running_status_ = message.status;
      message.first = byte();
      const auto kind = message.kind();
      if (kind != status::program_change && kind != status::channel_pressure) message.second = byte();
    } else {
      read_system(message);
    }
    return message;
  }

 private:
  static constexpr std::string_view cut_short = "is cut short";

  void read_system(Message& message) {
    if (message.status == status::meta) {
      message.first = byte();
      if (message.ends_track()) {
        take(at_end() ? 0 : 1);  // its length, which a file may lack
      } else {
        message.body = take(number());
      }
    } else if (message.status == status::exclusive || message.status == status::escape) {
      message.body = take(number());
    } else if (message.status ==
               status::song_position) {  // meant for a cable, but some recorders leave it in
      take(2);
    } else if (message.status == status::time_code || message.status == status::song_select) {
      take(1);
    }
  }

  unsigned peek() const { return at_end() ? 0 : static_cast<std::uint8_t>(rest_.front()); }

  unsigned byte() {
    if (at_end()) return fail(cut_short);
    const unsigned value = peek();
    rest_.remove_prefix(1);
    return value;
  }

  /// A variable-length quantity.
  unsigned number() {
    unsigned value = 0;
    for (int length = 0; length < 4; ++length) {
      const unsigned part = byte();
      value = value << 7 | (part & largest_data_byte);
      if (part <= largest_data_byte) return value;
    }
    return fail("has a number longer than four bytes");
  }

  std::string_view take(std::size_t count) {
    const auto taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    if (taken.size() < count) fail(cut_short);
    return taken;
  }

  unsigned fail(std::string_view cause) {
    if (fault_.empty()) fault_ = cause;
    rest_ = {};
    return 0;
  }

  std::string_view rest_;
  std::string_view fault_;
  unsigned running_status_ = 0;  ///< the standard cancels it at a system event, but players keep it
};

}  // namespace earmark::midi
