#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tagfile/fields.hpp"

/// The fields that DJ programs read, and the many ways in which they fill them.
namespace earmark::tagfile {

struct Tags;

inline constexpr const char* bpm_field = "BPM";
inline constexpr const char* key_field = "INITIALKEY";
inline constexpr const char* energy_field = "ENERGYLEVEL";  // as Mixed In Key writes it, from 1 to 10

/// Whether it is one of those three, which hold one value.
bool is_measure(std::string_view field);

/// The fields in which other programs keep the same thing.
Values other_names_of(std::string_view field);

/// Of those, the ones that hold a value.
Values filled_other_names(std::string_view field, const Tags& tags);

/// The number in "113.145", "128,5" or "128 BPM", whether or not it could be a tempo.
std::optional<double> stated_bpm(std::string_view text);

/// The tempo in another program's tag, where "14525" is 145.25. Nothing for 0, or for what is no tempo.
std::optional<double> parse_bpm(std::string_view text);

/// What a file's tags say, as Track::bpm_tag and Track::key_tag hold it. Each is empty unless it makes sense.
struct TempoAndKey {
  std::string bpm;
  std::string key;
};

/// It stands before a tempo that Earmark wrote, which may be rounded.
inline constexpr char own_bpm_mark = '~';

TempoAndKey tempo_and_key_in(const Tags& tags);

}  // namespace earmark::tagfile
