#include "tagfile/comments.hpp"

#include <algorithm>

#include "base/encoding.hpp"

namespace earmark::tagfile {
namespace {

Entries comments_for(const std::string& field, const Values& values) {
  const auto is_allowed = [](char c) { return c >= ' ' && c <= '}' && c != '='; };
  if (!std::ranges::all_of(field, is_allowed)) return {};
  Entries entries;
  for (const auto& value : values) {
    const auto text = field + "=" + value;
    entries.push_back({field, little_endian_bytes(std::ssize(text), 4) + text});
  }
  return entries;
}

}  // namespace

Comments::Comments(std::string_view bytes)
    : tag{.format = Format::vorbis, .kind = "vorbis", .encode = comments_for} {
  const auto take = [&](Offset length) {
    const auto taken = slice(bytes, 0, length);
    bytes.remove_prefix(length);
    return taken;
  };
  vendor = take(4 + little_endian(bytes, 0, 4));
  for (auto count = little_endian(take(4), 0, 4); count > 0; --count) {
    const auto comment = take(4 + little_endian(bytes, 0, 4));
    const auto name = comment.substr(4, comment.find('=', 4) - 4);
    tag.entries.push_back({field_named(name), std::string(comment), 4 + std::ssize(name) + 1});
  }
  rest = bytes;
  for (const auto& [field, comment, value_at] : tag.entries) {
    const bool is_picture = field == "METADATA_BLOCK_PICTURE" || field == "COVERART";
    if (is_picture || value_at > std::ssize(comment)) continue;
    add_text(tag.fields, field, to_utf8(std::string_view(comment).substr(value_at)));
  }
}

std::string Comments::render(const Tag& changed) const {
  return vendor + little_endian_bytes(std::ssize(changed.entries), 4) + bytes_of(changed.entries) + rest;
}

}  // namespace earmark::tagfile
