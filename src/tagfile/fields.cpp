#include "tagfile/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <id3v1genres.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "earmark/error.hpp"
#include "earmark/text.hpp"

namespace earmark::tagfile {
namespace {

constexpr std::size_t longest_field = 64;

/// Fields that say what a track is, or that players and formats give a meaning of their own.
constexpr std::string_view reserved_fields[] = {
    "TITLE",        "ARTIST",   "ALBUM",      "ALBUMARTIST",
    "ALBUM ARTIST", "DATE",     "YEAR",       "TRACK",
    "TRACKNUMBER",  "DISC",     "DISCNUMBER", "COMPILATION",
    "LYRICS",       "CUESHEET", "COVERART",   "METADATA_BLOCK_PICTURE",
    "ID3",          "TAG",      "OGGS"};

std::string in_capitals(std::string_view name) {
  std::string out(name);
  for (char& c : out) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return out;
}

/// Turns "17" and "(17)" into "Rock", wherever a converter has copied them to.
std::string genre_name(const std::string& genre) {
  constexpr std::uint8_t no_genre = 255;
  const bool bracketed = genre.starts_with('(') && genre.ends_with(')');
  const auto* end = genre.data() + genre.size() - bracketed;
  std::uint8_t number = 0;
  const auto parsed = std::from_chars(genre.data() + bracketed, end, number);
  if (parsed.ptr != end || parsed.ec != std::errc()) return genre;
  const auto name = TagLib::ID3v1::genre(number).to8Bit(true);
  return name.empty() && number != no_genre ? genre : name;  // "212" is someone's own
}

}  // namespace

std::string_view native_name(std::string_view field, Naming naming, std::string_view otherwise) {
  const auto* names = std::ranges::find(native_names, field, &NativeNames::field);
  return names == std::end(native_names) || (names->*naming).empty() ? otherwise : names->*naming;
}

std::string field_named(std::string_view name, Naming naming) {
  auto field = in_capitals(name);
  for (const auto& names : native_names) {
    const auto native = names.*naming;
    if (!name.empty() && native.size() == name.size() && in_capitals(native) == field) {
      return std::string(names.field);
    }
  }
  return field;
}

std::string label_field(std::string_view spelling) {
  auto field = in_capitals(trimmed(spelling));
  if (field.size() < 2 || field.size() > longest_field ||
      field.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-.") != std::string::npos) {
    throw Error(fmt::format(
        "\"{}\" cannot name a field: use 2 to {} of the letters A to Z, digits, spaces, dots, _ and -",
        spelling, longest_field));
  }
  if (std::ranges::count(reserved_fields, field) > 0 || field.starts_with(provenance_of(""))) {
    throw Error(fmt::format("the field {} is not one for labels", field));
  }
  return field;
}

Values split_values(std::span<const std::string> texts) {
  Values values;
  std::set<std::string_view> seen;
  for (std::string_view rest : texts) {
    while (!rest.empty()) {
      const auto end = std::min(rest.find_first_of(std::string_view(";\0", 2)), rest.size());
      const auto value = trimmed(rest.substr(0, end));
      if (!value.empty() && seen.insert(value).second) values.emplace_back(value);
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return values;
}

Values values_of(const Fields& fields, std::string_view field) {
  const auto found = fields.find(field);
  if (found == fields.end()) return {};
  auto values = split_values(found->second);
  if (field != "GENRE") return values;
  std::ranges::transform(values, values.begin(), genre_name);
  return split_values(values);
}

void add_text(Fields& fields, const std::string& field, std::string text) {
  if (!split_values({&text, 1}).empty()) fields[field].push_back(std::move(text));
}

std::string joined(const Values& values, std::string_view separator) {
  return fmt::to_string(fmt::join(values, separator));
}

}  // namespace earmark::tagfile
