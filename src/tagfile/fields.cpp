#include "tagfile/fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "earmark/error.hpp"
#include "earmark/text.hpp"

namespace earmark::tagfile {
namespace {

constexpr std::size_t longest_field = 64;

/// Fields that say what a track is, or that players and formats give a meaning of their own.
constexpr std::string_view reserved_fields[] = {"TITLE",
                                                "ARTIST",
                                                "ALBUM",
                                                "ALBUMARTIST",
                                                "ALBUM ARTIST",
                                                "DATE",
                                                "YEAR",
                                                "TRACK",
                                                "TRACKNUMBER",
                                                "DISC",
                                                "DISCNUMBER",
                                                "COMPILATION",
                                                "BPM",
                                                "LYRICS",
                                                "CUESHEET",
                                                "COVERART",
                                                "METADATA_BLOCK_PICTURE",
                                                "ID3",
                                                "TAG",
                                                "OGGS"};

std::string in_capitals(std::string_view name) {
  std::string out(name);
  for (char& c : out) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return out;
}

}  // namespace

std::string_view native_name(std::string_view field, Naming naming, std::string_view otherwise) {
  const auto* names = std::ranges::find(native_names, field, &NativeNames::field);
  return names == std::end(native_names) || (names->*naming).empty() ? otherwise : names->*naming;
}

std::string field_named(std::string_view name, Naming naming) {
  auto field = in_capitals(name);
  for (const auto& names : native_names) {
    if (!name.empty() && in_capitals(names.*naming) == field) return std::string(names.field);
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

std::string joined(const Values& values, std::string_view separator) {
  return fmt::to_string(fmt::join(values, separator));
}

}  // namespace earmark::tagfile
