#include "library/messages.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace earmark::library {
namespace {

constexpr std::uint64_t size_limit = 1 << 30;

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
  void field(Names& names) { all(names.artist, names.title, names.album, names.genre); }
  void field(Request& request) { all(request.path, request.feature_sets, request.whole); }
  void field(Reply& reply) { all(reply.analyses, reply.names, reply.fingerprint, reply.lasting); }
  void all(auto&... values) { (field(values), ...); }
};

template <class Copy>
Fields(Copy) -> Fields<Copy>;

/// Repeats a send or a receive until all the bytes have passed.
bool transfer(auto call, int socket, void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const auto count = call(socket, static_cast<char*>(data) + done, size - done, MSG_NOSIGNAL);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

}  // namespace

template <class Message>
bool send(int socket, Message message) {
  std::string bytes(sizeof(std::uint64_t), '\0');
  Fields{[&](void* from, std::size_t size) { bytes.append(static_cast<char*>(from), size); }}.field(message);
  const std::uint64_t size = bytes.size() - sizeof size;
  std::copy_n(reinterpret_cast<const char*>(&size), sizeof size, bytes.data());
  return transfer(::send, socket, bytes.data(), bytes.size());
}

template <class Message>
std::optional<Message> receive(int socket) {
  std::uint64_t size = 0;
  if (!transfer(::recv, socket, &size, sizeof size) || size > size_limit) return {};
  std::string bytes(size, '\0');
  if (!transfer(::recv, socket, bytes.data(), size)) return {};
  Message message;
  std::string_view rest = bytes;
  Fields{[&](void* to, std::size_t count) {
    rest.remove_prefix(rest.copy(static_cast<char*>(to), count));
  }}.field(message);
  return message;
}

template bool send(int, Request);
template bool send(int, Reply);
template std::optional<Request> receive(int);
template std::optional<Reply> receive(int);

}  // namespace earmark::library
