#include <algorithm>

#include "base/encoding.hpp"
#include "tagfile/envelope.hpp"

namespace earmark::tagfile {
namespace {

using namespace std::string_literals;

/// The header and the footer have one form.
constexpr std::string_view preamble = "APETAGEX";
constexpr Offset footer_length = 32;
constexpr Offset size_at = 12;  // it counts the footer, but not the header
constexpr Offset count_at = 16;
constexpr Offset flags_at = 20;
constexpr Offset has_header_flag = 0x80000000;
constexpr Offset is_header_flag = 0x20000000;

/// An item is the length of its value, flags, a key, a NUL and the value.
constexpr Offset key_at = 8;
constexpr Offset item_type_mask = 6;  // 0 is text

Entries items_for(const std::string& field, const Values& values) {
  const auto is_allowed = [](char c) { return c >= ' ' && c <= '~'; };
  if (!std::ranges::all_of(field, is_allowed)) return {};
  const auto text = joined(values, "\0"s);
  // Where MPD reads through FFmpeg, it does not know the usual keys of these two.
  const bool is_renamed = field != "ALBUMARTIST" && field != "DATE";
  const std::string key(is_renamed ? native_name(field, &NativeNames::ape, field) : field);
  return {{field, little_endian_bytes(std::ssize(text), 4) + little_endian_bytes(0, 4) + key + '\0' + text}};
}

/// The header or footer of an empty APEv2 tag that has both.
std::string blank(Offset flags) {
  constexpr Offset version = 2000;
  return std::string(preamble) + little_endian_bytes(version, 4) + little_endian_bytes(footer_length, 8) +
         little_endian_bytes(has_header_flag | flags, 12);
}

bool has_header(std::string_view footer) {
  return (little_endian(footer, flags_at, 4) & has_header_flag) != 0;
}

/// Moves the first item of `items` to the tag.
void take_item(std::string_view& items, Tag& tag) {
  const auto size = little_endian(items, 0, 4);
  const auto key =
      slice(items, key_at, std::ssize(items) - key_at).substr(0, items.find('\0', key_at) - key_at);
  const auto value_at = key_at + std::ssize(key) + 1;
  const auto item = slice(items, 0, value_at + size);
  const auto field = field_named(key, &NativeNames::ape);
  tag.entries.push_back({.field = field, .bytes = std::string(item), .value_at = value_at});
  items.remove_prefix(item.size());

  if ((little_endian(item, 4, 4) & item_type_mask) != 0) return;
  for (auto texts = item.substr(value_at); !texts.empty();) {
    const auto end = std::min(texts.find('\0'), texts.size());
    add_text(tag.fields, field, to_utf8(texts.substr(0, end)));
    texts.remove_prefix(std::min(end + 1, texts.size()));
  }
}

}  // namespace

Range ape_before(const Source& file, Offset end) {
  const auto footer = file.peek(end - footer_length, footer_length);
  if (!footer.starts_with(preamble)) return {end, 0};
  const auto length =
      std::max(little_endian(footer, size_at, 4), footer_length) + (has_header(footer) ? footer_length : 0);
  return {end - length, length};
}

OuterTag outer_ape(const Source& file, Range range) {
  Tag tag{.format = Format::ape, .kind = "ape", .present = range.length > 0, .encode = items_for};
  auto header = blank(is_header_flag);
  auto footer = blank(0);
  std::string rest;  // after the items
  if (tag.present) {
    const auto bytes = file.read(range.at, range.length);
    footer = bytes.substr(bytes.size() - footer_length);
    header = bytes.substr(0, has_header(footer) ? footer_length : 0);
    if (has_header(footer) && !header.starts_with(preamble)) throw_damaged();
    auto items = slice(bytes, std::ssize(header), range.length - std::ssize(header) - footer_length);
    for (auto count = little_endian(footer, count_at, 4); count > 0; --count) take_item(items, tag);
    rest = items;
  }

  const auto render = [=](const Tag& changed, std::optional<Offset>) {
    const auto items = bytes_of(changed.entries) + rest;
    const auto sizes = little_endian_bytes(std::ssize(items) + footer_length, 4) +
                       little_endian_bytes(std::ssize(changed.entries), 4);
    const auto sized = [&](std::string edge) {
      return edge.empty() ? edge : edge.replace(size_at, sizes.size(), sizes);
    };
    return sized(header) + items + sized(footer);
  };
  return {.tag = std::move(tag), .range = range, .invariants = rest, .render = render};
}

}  // namespace earmark::tagfile
