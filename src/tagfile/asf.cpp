#include <algorithm>

#include "tagfile/encoding.hpp"
#include "tagfile/layout.hpp"
#include "tagfile/taglib.hpp"

/// WMA. Values go to the extended content description, and leave the two other objects that may hold them.
namespace earmark::tagfile {
namespace {

using namespace std::string_view_literals;

constexpr auto properties_id = "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65"sv;
constexpr auto description_id = "\x40\xa4\xd0\xd2\x07\xe3\xd2\x11\x97\xf0\x00\xa0\xc9\x5e\xa8\x50"sv;
constexpr auto extension_id = "\xb5\x03\xbf\x5f\x2e\xa9\xcf\x11\x8e\xe3\x00\xc0\x0c\x20\x53\x65"sv;
constexpr auto metadata_id = "\xea\xcb\xf8\xc5\xaf\x5b\x77\x48\x84\x67\xaa\x8c\x44\xfa\x4c\xca"sv;
constexpr auto library_id = "\x94\x1c\x23\x44\x98\x94\xd1\x49\xa1\x41\x1d\x13\x4e\x45\x70\x54"sv;

/// Positions within any object, the header, the file properties and the header extension.
constexpr Offset size_at = 16;
constexpr Offset content_at = 24;
constexpr Offset objects_at = 30;
constexpr Offset file_size_at = 40;
constexpr Offset extension_size_at = 42;
constexpr Offset extension_objects_at = 46;

struct Object {
  std::string id;
  Range whole;
};

std::vector<Object> objects_in(const Source& file, Offset at, Offset end) {
  std::vector<Object> objects;
  for (; at < end; at = objects.back().whole.end()) {
    const auto header = file.read(at, content_at);
    objects.push_back({header.substr(0, size_at), {at, little_endian(header, size_at, 8)}});
    if (objects.back().whole.length < content_at || objects.back().whole.end() > end) throw_damaged();
  }
  return objects;
}

/// One attribute holds all the values: of several, FFmpeg shows only the last, and TagLib only the first.
Entries attributes_for(const std::string& field, const Values& values) {
  const auto counted = [](std::string_view text) {
    const auto bytes = encoded(text, Encoding::UTF16LE) + std::string(2, '\0');
    return little_endian_bytes(std::ssize(bytes), 2) + bytes;
  };
  const auto text_type = little_endian_bytes(0, 2);
  return {
      {field, counted(native_name(field, &NativeNames::asf, field)) + text_type + counted(joined(values))}};
}

/// A tag and the object that holds it.
struct Holder {
  Object object;
  std::string rest;  ///< after the attributes
};

Tag tag_in(const Source& file, Holder& holder) {
  const auto& [id, whole] = holder.object;
  const bool main = id == description_id;
  Tag tag{.format = Format::asf, .kind = "asf", .present = whole.length > 0};
  if (id == library_id) tag.kind = "asf library";
  if (id == metadata_id) tag.kind = "asf metadata";
  if (main) tag.encode = attributes_for;
  if (!tag.present) return tag;

  const auto bytes = file.read(whole.at + content_at, whole.length - content_at);
  auto rest = slice(bytes, 2, std::ssize(bytes) - 2);
  for (auto count = little_endian(bytes, 0, 2); count > 0; --count) {
    const auto name =
        main ? slice(rest, 2, little_endian(rest, 0, 2)) : slice(rest, 12, little_endian(rest, 4, 2));
    const auto value_at = std::ssize(name) + (main ? 6 : 12);
    const auto length = value_at + (main ? little_endian(rest, value_at - 2, 2) : little_endian(rest, 8, 4));
    tag.entries.push_back({field_named(decoded(name, Encoding::UTF16LE), &NativeNames::asf),
                           std::string(slice(rest, 0, length)), value_at});
    rest.remove_prefix(length);
  }
  holder.rest = rest;
  return tag;
}

Splice rendered(const Holder& holder, const Tag& tag) {
  if (tag.fate == Fate::kept) return {};
  if (tag.fate == Fate::removed) return {holder.object.whole, ""};
  const auto content = little_endian_bytes(std::ssize(tag.entries), 2) + bytes_of(tag.entries) + holder.rest;
  return {holder.object.whole,
          holder.object.id + little_endian_bytes(content_at + std::ssize(content), 8) + content};
}

}  // namespace

Layout asf_layout(const Source& file) {
  const auto end = little_endian(file.read(0, objects_at), size_at, 8);
  if (end > file.size()) throw_damaged();

  Layout layout;
  std::vector<Holder> holders{{{std::string(description_id), {end, 0}}}};
  Range file_size;
  Range extension;
  for (const auto& object : objects_in(file, objects_at, end)) {
    const auto whole = object.whole;
    if (object.id == description_id && holders[0].object.whole.length == 0) {
      holders[0].object = object;
    } else if (object.id == properties_id && whole.length >= file_size_at + 8 && file_size.length == 0) {
      file_size = {whole.at + file_size_at, 8};
      layout.body.push_back({whole.at, file_size_at});
      layout.body.push_back({file_size.end(), whole.end() - file_size.end()});
    } else if (object.id == extension_id && extension.length == 0) {
      extension = whole;
      for (const auto& inner : objects_in(file, whole.at + extension_objects_at, whole.end())) {
        if (inner.id == metadata_id || inner.id == library_id) {
          holders.push_back({inner});
        } else {
          layout.body.push_back(inner.whole);
        }
      }
    } else {
      layout.body.push_back(whole);
    }
  }
  if (file_size.length == 0) throw_damaged();
  layout.body.push_back({end, file.size() - end});
  for (auto& holder : holders) {
    layout.tags.push_back(tag_in(file, holder));
    layout.invariants += holder.rest;
  }

  layout.tags[0].fields = taglib_fields(file, Container::asf).value_or(Fields{});

  layout.render = [=, &file](const auto& tags, Offset) {
    Splices splices;
    const auto add = [&](Range number, Offset amount) {
      if (amount != 0) splices.push_back(added_to(file, number, Order::little, amount));
    };
    for (std::size_t i = 0; i < holders.size(); ++i) splices.push_back(rendered(holders[i], tags[i]));
    const auto growth = growth_of(splices);
    const auto extension_growth = growth - splices[0].growth();
    add({size_at, 8}, growth);
    const Range object_count{content_at, 4};
    if (holders[0].object.whole.length == 0) add(object_count, 1);
    if (tags[0].fate == Fate::removed) add(object_count, -1);
    add({extension.at + size_at, 8}, extension_growth);
    add({extension.at + extension_size_at, 4}, extension_growth);
    if (file.read(file_size.at, 8) != std::string(8, '\0')) add(file_size, growth);  // a broadcast has none
    return splices;
  };
  return layout;
}

}  // namespace earmark::tagfile
