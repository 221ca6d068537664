#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

/// Writing names and tags, which may hold any bytes, so that they stay text wherever they land.
namespace earmark {

/// A quoted JSON string. Bytes that are not UTF-8 become \udc80 to \udcff, as in Python's os.fsdecode.
std::string json_string(std::string_view text);

/// One line of valid UTF-8 for a terminal or a page: control characters and stray bytes are spelt as escapes.
std::string printable(std::string_view text);

/// One CSV record with its newline. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_row(std::span<const std::string> cells);

/// A finite number with this many digits after the point, at most 9.
std::string decimal(double number, int digits);

bool is_utf8(std::string_view text);

/// Without spaces, tabs, no-break spaces or byte-order marks at either end.
std::string_view trimmed(std::string_view text);

/// The parts between separators, empty ones too.
std::vector<std::string> split(std::string_view text, char separator);

/// In Unicode's forms NFC and NFD. Text that is not UTF-8 stays as it is.
std::string composed(std::string_view text);
std::string decomposed(std::string_view text);

/// A key under which spellings of one name meet: case, accents, spaces and punctuation are dropped.
std::string folded(std::string_view name);

/// The same for an artist, without a leading "The" or guests. Empty for "Various Artists" and the like.
std::string artist_key(std::string_view name);

}  // namespace earmark

#pragma GCC visibility pop
