#include <id3v1genres.h>

#include "earmark/text.hpp"
#include "tagfile/encoding.hpp"
#include "tagfile/envelope.hpp"

/// ID3v1: 127 bytes of text in fixed places, which Earmark never changes, and the number of a genre.
namespace earmark::tagfile {
namespace {

constexpr char no_genre = '\xff';
constexpr Offset track_at = 126;  // after a NUL, in v1.1
constexpr Offset genre_at = 127;

constexpr struct {
  const char* field;
  Range range;
} texts[] = {
    {"TITLE", {3, 30}}, {"ARTIST", {33, 30}}, {"ALBUM", {63, 30}}, {"DATE", {93, 4}}, {"COMMENT", {97, 30}}};

/// The first value that has a number.
Entries genre_for(const std::string& field, const Values& values) {
  if (field != "GENRE") return {};
  for (const auto& value : values) {
    const auto number = static_cast<char>(TagLib::ID3v1::genreIndex(TagLib::String(value, Encoding::UTF8)));
    if (number != no_genre) return {{field, std::string(1, number)}};
  }
  return {};
}

}  // namespace

OuterTag outer_id3v1(const Source& file, Range range) {
  const auto bytes = file.read(range.at, range.length);
  Tag tag{.format = Format::id3v1, .kind = "id3v1", .encode = genre_for};
  for (const auto& text : texts) {
    // The format says Latin-1, and so players show it. FFmpeg writes and shows UTF-8.
    const auto value = before_nul(slice(bytes, text.range.at, text.range.length));
    const auto utf8 = is_utf8(value) ? std::string(value) : decoded(value, Encoding::Latin1);
    add_text(tag.fields, text.field, std::string(trimmed(utf8)));
  }
  if (bytes[track_at - 1] == '\0' && bytes[track_at] != '\0') {
    add_text(tag.fields, "TRACKNUMBER", std::to_string(big_endian(bytes, track_at, 1)));
  }
  if (bytes[genre_at] != no_genre) {
    tag.entries.push_back({.field = "GENRE", .bytes = bytes.substr(genre_at), .value_at = 1});
    add_text(tag.fields, "GENRE",
             TagLib::ID3v1::genre(static_cast<int>(big_endian(bytes, genre_at, 1))).to8Bit(true));
  }
  const auto fixed = bytes.substr(0, genre_at);
  const auto render = [fixed](const Tag& changed, std::optional<Offset>) {
    const auto genre = bytes_of(changed.entries);
    return fixed + (genre.empty() ? no_genre : genre[0]);
  };
  return {.tag = tag, .range = range, .invariants = fixed, .render = render};
}

}  // namespace earmark::tagfile
