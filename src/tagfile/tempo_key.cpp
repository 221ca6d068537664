#include "tagfile/tempo_key.hpp"

#include <algorithm>
#include <charconv>

#include "earmark/key.hpp"
#include "earmark/text.hpp"
#include "tagfile/placeholders.hpp"
#include "tagfile/read.hpp"

namespace earmark::tagfile {
namespace {

constexpr double slowest_bpm = 10;
constexpr double fastest_bpm = 500;  // as in Mixxx, a larger number has lost its decimal point
constexpr int most_lost_places = 3;
constexpr std::size_t longest_value = 32;  // bytes

/// The first value that `parse` takes, of a field under any of its names.
std::string first_sensible(const Tags& tags, const std::string& field, auto parse) {
  auto names = other_names_of(field);
  names.insert(names.begin(), field);
  for (const auto& name : names) {
    for (const auto& value : tags.values(name)) {
      if (value.size() <= longest_value && parse(value)) return value;
    }
  }
  return {};
}

std::optional<double> bpm_in(std::string_view text, std::chars_format notation) {
  std::string digits(trimmed(text));
  std::ranges::replace(digits, ',', '.');
  const char* end = digits.data() + digits.size();
  double bpm = 0;
  const auto parsed = std::from_chars(digits.data(), end, bpm, notation);
  const auto unit = folded(std::string_view(parsed.ptr, end));
  if (parsed.ec != std::errc() || (!unit.empty() && unit != "bpm")) return {};
  return bpm;
}

}  // namespace

bool is_measure(std::string_view field) { return !other_names_of(field).empty(); }

Values other_names_of(std::string_view field) {
  if (field == bpm_field) return {"TEMPO", "TBPM"};
  if (field == key_field) return {"KEY", "INITIAL_KEY", "INITIAL KEY", "TKEY"};
  if (field == energy_field) return {"ENERGY"};
  return {};
}

Values filled_other_names(std::string_view field, const Tags& tags) {
  auto names = other_names_of(field);
  std::erase_if(names, [&](const std::string& name) {
    const auto values = without_placeholders(field, tags.values(name));
    // TEMPO may also hold a word, such as "Fast".
    return values.empty() || (field == bpm_field && !parse_bpm(values[0]));
  });
  return names;
}

// A spreadsheet may save a tempo with an exponent, but no program writes one to a tag.
std::optional<double> stated_bpm(std::string_view text) { return bpm_in(text, std::chars_format::general); }

std::optional<double> parse_bpm(std::string_view text) {
  double bpm = bpm_in(text, std::chars_format::fixed).value_or(0);
  for (int places = 0; places < most_lost_places && bpm > fastest_bpm; ++places) bpm /= 10;
  if (bpm >= slowest_bpm && bpm <= fastest_bpm) return bpm;
  return {};
}

TempoAndKey tempo_and_key_in(const Tags& tags) {
  auto bpm = first_sensible(tags, bpm_field, parse_bpm);
  if (std::ranges::count(tags.values(provenance_of(bpm_field)), bpm) > 0) bpm.insert(0, 1, own_bpm_mark);
  return {.bpm = bpm, .key = first_sensible(tags, key_field, Key::parse)};
}

}  // namespace earmark::tagfile
