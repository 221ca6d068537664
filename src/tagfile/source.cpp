#include "tagfile/source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace earmark::tagfile {

void throw_damaged() { throw Error("the file is damaged or cut short"); }

Offset growth_of(const Splices& splices) {
  Offset growth = 0;
  for (const auto& splice : splices) growth += splice.growth();
  return growth;
}

Source::Source(Descriptor file)
    : file_(std::move(file)), stamp_(os::Stamp::of_descriptor(file_.get())), size_(stamp_.size) {
  constexpr Offset cached_length = 4096;
  const auto length = std::min(size_, cached_length);
  ends_[0].range = {0, length};
  ends_[1].range = {size_ - length, length};
}

Source::Source(const Source& original, Splices splices) : original_(&original) {
  const auto position = [](const Splice& splice) { return std::pair(splice.old.at, splice.old.length); };
  std::ranges::stable_sort(splices, {}, position);
  Offset copied = 0;
  for (auto& splice : splices) {
    if (splice.old.at < copied || splice.old.length < 0 || splice.old.end() > original.size())
      throw_damaged();
    append(splice.old.at - copied, copied);
    const auto length = std::ssize(splice.bytes);
    append(length, std::nullopt, std::move(splice.bytes));
    copied = splice.old.end();
  }
  append(original.size() - copied, copied);
}

Source Source::in_memory(std::string bytes) {
  Source source;
  const auto length = std::ssize(bytes);
  source.append(length, std::nullopt, std::move(bytes));
  return source;
}

void Source::append(Offset length, std::optional<Offset> original_at, std::string bytes) {
  if (length == 0) return;
  pieces_.push_back({.place = {size_, length}, .original_at = original_at, .bytes = std::move(bytes)});
  size_ += length;
}

const Source::Piece& Source::piece_at(Offset at) const {
  const auto end_of = [](const Piece& piece) { return piece.place.end(); };
  const auto piece = std::ranges::upper_bound(pieces_, at, {}, end_of);
  if (at < 0 || piece == pieces_.end()) throw_damaged();
  return *piece;
}

std::optional<Range> Source::origin_of(Offset at) const {
  const auto& piece = piece_at(at);
  if (!piece.original_at) return {};
  return Range{*piece.original_at + at - piece.place.at, piece.place.end() - at};
}

std::string Source::peek(Offset at, Offset count) const {
  return at < 0 || at >= size() ? "" : read(at, std::min(count, size() - at));
}

std::string Source::read(Offset at, Offset count) const {
  if (at < 0 || count < 0 || count > size() - at) throw_damaged();
  if (count > largest_tag) throw Error(fmt::format("its tags pass the limit of {} MiB", largest_tag >> 20));
  std::string bytes(count, '\0');
  read_into(at, bytes);
  return bytes;
}

void Source::read_file_into(Offset at, std::span<char> buffer) const {
  if (buffer.empty()) return;
  for (auto& [range, bytes] : ends_) {
    if (at < range.at || at + std::ssize(buffer) > range.end()) continue;
    if (bytes.empty()) {
      std::string fresh(range.length, '\0');
      read_all(file_.get(), range.at, fresh);
      bytes = std::move(fresh);
    }
    bytes.copy(buffer.data(), buffer.size(), at - range.at);
    return;
  }
  read_all(file_.get(), at, buffer);
}

void Source::read_into(Offset at, std::span<char> buffer) const {
  if (file_) return read_file_into(at, buffer);
  while (!buffer.empty()) {
    const auto& piece = piece_at(at);
    const auto part = buffer.first(std::min<Offset>(std::ssize(buffer), piece.place.end() - at));
    if (piece.original_at) {
      original_->read_into(*piece.original_at + at - piece.place.at, part);
    } else {
      piece.bytes.copy(part.data(), part.size(), at - piece.place.at);
    }
    at += std::ssize(part);
    buffer = buffer.subspan(part.size());
  }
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

Offset number_in(std::string_view bytes, Offset at, int width, Order order) {
  return order == Order::big ? big_endian(bytes, at, width) : little_endian(bytes, at, width);
}

std::string big_endian_bytes(Offset number, int width, int bits_a_byte) {
  std::string bytes(width, '\0');
  for (int i = width - 1; i >= 0; --i) {
    bytes[i] = static_cast<char>(number & ((1 << bits_a_byte) - 1));
    number >>= bits_a_byte;
  }
  if (number != 0) throw Error("its format has no room for more tags");
  return bytes;
}

std::string little_endian_bytes(Offset number, int width) {
  const auto bytes = big_endian_bytes(number, width);
  return {bytes.rbegin(), bytes.rend()};
}

std::string number_bytes(Offset number, int width, Order order) {
  return order == Order::big ? big_endian_bytes(number, width) : little_endian_bytes(number, width);
}

Splice added_to(const Source& file, Range number, Order order, Offset amount) {
  const auto width = static_cast<int>(number.length);
  const auto old = number_in(file.read(number.at, width), 0, width, order);
  return {number, number_bytes(old + amount, width, order)};
}

}  // namespace earmark::tagfile
