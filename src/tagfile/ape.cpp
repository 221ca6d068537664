#include "tagfile/layout.hpp"

namespace earmark::tagfile {
namespace {

using namespace std::string_literals;

constexpr Offset footer_length = 32, id3v1_length = 128, size_at = 12, count_at = 16, flags_at = 20;

Entries items_for(const std::string& field, const Values& values) {
  const auto text = joined(values, "\0"s);
  return {{field, little_endian_bytes(std::ssize(text), 4) + "\0\0\0\0"s +
                      std::string(native_name(field, &NativeNames::ape, field)) + '\0' + text}};
}

/// The header or footer of an empty APEv2 tag that has both.
std::string blank(bool header) {
  return "APETAGEX" + little_endian_bytes(2000, 4) + little_endian_bytes(footer_length, 8) +
         little_endian_bytes(header ? 0xa0000000 : 0x80000000, 12);
}

}  // namespace

Layout ape_layout(const Source& file) {
  const auto ends_tag = [&](Offset end) { return file.peek(end - footer_length, 8) == "APETAGEX"; };
  auto end = file.size();
  if (!ends_tag(end) && file.peek(end - id3v1_length, 3) == "TAG") end -= id3v1_length;

  Tag tag{.kind = "ape", .encode = items_for, .missing = !ends_tag(end), .hides_others = true};
  Range place{end, 0};
  auto header = blank(true), footer = blank(false);
  std::string rest;
  if (tag.missing == 0) {
    footer = file.read(end - footer_length, footer_length);
    const auto length = little_endian(footer, size_at, 4);
    const bool has_header = little_endian(footer, flags_at, 4) >> 31 != 0;
    header = has_header ? file.read(end - length - footer_length, footer_length) : "";
    if (has_header && !header.starts_with("APETAGEX")) throw_damaged();
    place = {end - length - std::ssize(header), length + std::ssize(header)};

    const auto bytes = file.read(end - length, length - footer_length);
    std::string_view items = bytes;
    for (auto count = little_endian(footer, count_at, 4); count > 0; --count) {
      const auto size = little_endian(items, 0, 4);
      const auto key = slice(items, 8, std::ssize(items) - 8).substr(0, items.find('\0', 8) - 8);
      const auto value_at = 8 + std::ssize(key) + 1;
      tag.entries.push_back(
          {field_named(key, &NativeNames::ape), std::string(slice(items, 0, value_at + size)), value_at});
      items.remove_prefix(value_at + size);
    }
    rest = items;
  }

  return {.tags = {tag},
          .body = {{0, place.at}, {end, file.size() - end}},
          .frame = rest,
          .render = [=](const auto& tags, Offset) -> Splices {
            if (tags[0].missing > 0) return {{place, ""}};
            const auto items = bytes_of(tags[0].entries) + rest;
            const auto sizes = little_endian_bytes(std::ssize(items) + footer_length, 4) +
                               little_endian_bytes(std::ssize(tags[0].entries), 4);
            const auto sized = [&](std::string edge) {
              return edge.empty() ? edge : edge.replace(size_at, 8, sizes);
            };
            return {{place, sized(header) + items + sized(footer)}};
          }};
}

}  // namespace earmark::tagfile
