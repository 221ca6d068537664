#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earmark::word {

using Labels = std::vector<std::string>;

/// What a person can speak of. `tag` is a genre tag that was taken as a start. The file stores the numbers.
enum class Part : std::uint8_t { genre = 0, mood = 1, bpm = 2, key = 3, tag = 4 };

inline constexpr std::array parts = {Part::genre, Part::mood, Part::bpm, Part::key, Part::tag};

std::string_view name_of(Part part);

/// The answer that a correction of this part outranks, and the field of a tag that holds it.
std::string_view answer_of(Part part);
std::string_view field_of(Part part);

/// What was said of one part of one recording.
struct Saying {
  Labels is;          ///< labels, a key or a number
  Labels is_not;      ///< those that are ruled out
  bool none = false;  ///< it has no genre, mood, beat or key

  /// Whether it leaves nothing to a model.
  bool settles() const { return none || !is.empty(); }
  bool empty() const { return !settles() && is_not.empty(); }
  bool operator==(const Saying&) const = default;
};

/// In a Saying that was just parsed, "not this" is this entry of `is_not`.
inline constexpr std::string_view present_answer;

/// Reads a part of a Correction. Keys and numbers get their one spelling. Errors give the cause.
Saying parse(Part part, std::string_view text);

/// What `parse` reads back.
std::string to_text(const Saying& saying);

/// What stands when `later` is said after `earlier`. Labels that are ruled out add up; all else replaces.
Saying after(Saying earlier, const Saying& later);

/// Whether one of the labels is this one, however it is spelt.
bool has_label(const Labels& labels, std::string_view label);

/// Whether it rules out a label, a key in any notation, or a tempo that is close to one that it names.
bool rules_out(const Saying& saying, Part part, std::string_view value);

/// From 20 to 999 beats a minute, with a point or a comma.
std::optional<double> tempo_in(std::string_view text);

/// The text as a label: in Unicode's form NFC, and with plain spaces for no-break ones. Throws unless it is
/// one line of UTF-8 text, of 1,000 bytes at most.
std::string as_label(std::string_view text);

}  // namespace earmark::word
