#include "tagfile/source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace earmark::tagfile {

void throw_damaged() { throw Error("the file is damaged or cut short"); }

Source::Source(Descriptor file) : file_(std::move(file)) {
  if (!file_ || fstat(file_.get(), &status_) != 0) throw_errno();
}

std::string Source::peek(Offset at, Offset count) const {
  return at < 0 || at >= size() ? "" : read(at, std::min(count, size() - at));
}

std::string Source::read(Offset at, Offset count) const {
  if (at < 0 || count < 0 || count > size() - at) throw_damaged();
  if (count > largest_tag) throw Error(fmt::format("its tags pass the limit of {} MiB", largest_tag >> 20));
  std::string bytes(count, '\0');
  read_all(file_.get(), at, bytes);
  return bytes;
}

std::string_view slice(std::string_view bytes, Offset at, Offset count) {
  if (at < 0 || count < 0 || count > std::ssize(bytes) - at) throw_damaged();
  return bytes.substr(at, count);
}

Offset big_endian(std::string_view bytes, Offset at, int width, int bits_a_byte) {
  Offset number = 0;
  for (const unsigned char byte : slice(bytes, at, width)) {
    if (number >> 54 != 0) throw_damaged();  // no file is so large, and sums of offsets must not overflow
    number = (number << bits_a_byte) + byte;
  }
  return number;
}

Offset little_endian(std::string_view bytes, Offset at, int width) {
  const auto part = slice(bytes, at, width);
  return big_endian(std::string(part.rbegin(), part.rend()), 0, width);
}

std::string little_endian_bytes(Offset number, int width) {
  const auto bytes = big_endian_bytes(number, width);
  return {bytes.rbegin(), bytes.rend()};
}

std::string big_endian_bytes(Offset number, int width, int bits_a_byte) {
  std::string bytes(width, '\0');
  for (int i = width - 1; i >= 0; --i, number >>= bits_a_byte) {
    bytes[i] = static_cast<char>(number & ((1 << bits_a_byte) - 1));
  }
  if (number != 0) throw Error("its format has no room for more tags");
  return bytes;
}

}  // namespace earmark::tagfile
