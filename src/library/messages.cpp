#include "library/messages.hpp"

#include <cstring>

namespace earmark::library {
namespace {

using Size = std::uint64_t;
constexpr Size size_limit = 1 << 30;

/// Walks a message, giving each run of plain bytes to `copy`. One description serves both directions.
template <class Copy>
struct Fields {
  Copy copy;

  template <class T>
  void field(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy(&value, sizeof value);
    } else {  // a string or a vector
      std::uint32_t size = value.size();
      field(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        copy(value.data(), size * sizeof value[0]);
      } else {
        for (auto& item : value) field(item);
      }
    }
  }
  void field(SparseRow& row) { all(row.columns, row.values); }
  void field(features::Analysis& a) { all(a.status, a.message, a.seconds, a.dense, a.sparse); }
  void field(CueEntry& e) { all(e.number, e.start, e.end, e.artist, e.title); }
  void field(Division& d) { all(d.sheet, d.album, d.genre, d.entries, d.problem); }
  void field(Contents& c) { all(c.recording, c.artist, c.title, c.album, c.genre, c.bpm, c.key, c.division); }
  void field(Request& r) {
    all(r.path, r.stamp, r.medium, r.describe, r.feature_sets, r.division, r.recording, r.start, r.end,
        r.whole, r.purpose, r.first_frame, r.frames);
  }
  void field(Reply& r) { all(r.kind, r.failure, r.contents, r.analyses, r.bytes, r.time); }
  void all(auto&... values) { (field(values), ...); }
};

template <class Copy>
Fields(Copy) -> Fields<Copy>;

}  // namespace

template <class Message>
bool send(os::Channel channel, Message message) {
  std::string bytes(sizeof(Size), '\0');
  const auto append = [&](void* from, std::size_t count) { bytes.append(static_cast<char*>(from), count); };
  Fields{append}.field(message);
  const Size size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  return channel.send(bytes);
}

template <class Message>
std::optional<Message> receive(os::Channel channel) {
  Size size = 0;
  if (!channel.receive({reinterpret_cast<char*>(&size), sizeof size}) || size > size_limit) return {};
  std::string bytes(size, '\0');
  if (!channel.receive(bytes)) return {};
  std::string_view rest = bytes;
  const auto take = [&](void* to, std::size_t count) {
    rest.remove_prefix(rest.copy(static_cast<char*>(to), count));
  };
  Message message;
  Fields{take}.field(message);
  return message;
}

template bool send(os::Channel, Request);
template bool send(os::Channel, Reply);
template std::optional<Request> receive(os::Channel);
template std::optional<Reply> receive(os::Channel);

}  // namespace earmark::library
