#include "audio/outer_tags.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <charconv>

namespace earmark::audio {
namespace {

constexpr int id3v1_size = 128;
constexpr int id3v2_header_size = 10;  // and that of its footer
constexpr int ape_header_size = 32;    // and that of its footer
constexpr int lyrics_footer_size = 15;

// Each of these gives the size in bytes of the whole tag, or 0 if it is not given one.

/// From a header ("ID3") or a footer ("3DI").
std::int64_t id3v2_size(std::string_view header, std::string_view mark) {
  constexpr int flags_at = 5;
  constexpr int size_at = 6;
  constexpr int has_footer = 0x10;
  if (header.size() < id3v2_header_size || !header.starts_with(mark)) return 0;
  std::int64_t size = 0;
  for (const std::uint8_t byte : header.substr(size_at, 4)) {
    if (byte >= 0x80) return 0;
    size = size << 7 | byte;
  }
  if ((header[flags_at] & has_footer) != 0) size += id3v2_header_size;
  return id3v2_header_size + size;
}

/// From a header or a footer.
std::int64_t ape_size(std::string_view header) {
  constexpr int size_at = 12;
  constexpr int flags_at = 20;
  constexpr std::uint32_t has_header = 1U << 31;
  if (header.size() < ape_header_size || !header.starts_with("APETAGEX")) return 0;
  const std::int64_t items_and_footer = AV_RL32(&header[size_at]);
  if ((AV_RL32(&header[flags_at]) & has_header) == 0) return items_and_footer;
  return ape_header_size + items_and_footer;
}

/// From the footer of Lyrics3 version 2: six digits, then its mark.
std::int64_t lyrics_size(std::string_view footer) {
  if (!footer.ends_with("LYRICS200")) return 0;
  std::int64_t size = 0;
  std::from_chars(footer.data(), footer.data() + footer.size(), size);
  return size + lyrics_footer_size;
}

std::int64_t first_tag_size(const Extent& bytes) {
  const auto head = bytes.bytes_at(0, ape_header_size);
  if (head.starts_with("TAG")) return id3v1_size;
  if (const auto size = ape_size(head)) return size;
  return id3v2_size(head, "ID3");
}

std::int64_t last_tag_size(const Extent& bytes) {
  const auto tail = bytes.bytes_at(bytes.size() - id3v1_size, id3v1_size);
  if (tail.size() < id3v1_size) return 0;
  const auto last = [&](int count) { return std::string_view(tail).substr(id3v1_size - count); };
  if (const auto size = ape_size(last(ape_header_size))) return size;
  if (const auto size = id3v2_size(last(id3v2_header_size), "3DI")) return size;
  if (const auto size = lyrics_size(last(lyrics_footer_size))) return size;
  return tail.starts_with("TAG") ? id3v1_size : 0;
}

}  // namespace

bool has_tag_at(const Extent& bytes, std::int64_t offset) {
  return offset >= 0 && first_tag_size(bytes.from(offset)) > 0;
}

Extent without_tags(Extent bytes) {
  const auto fits = [&](std::int64_t size) { return size > 0 && size <= bytes.size(); };
  for (auto size = first_tag_size(bytes); fits(size); size = first_tag_size(bytes)) {
    bytes = bytes.from(size);
  }
  for (auto size = last_tag_size(bytes); fits(size); size = last_tag_size(bytes)) {
    bytes = bytes.before(bytes.size() - size);
  }
  return bytes;
}

}  // namespace earmark::audio
