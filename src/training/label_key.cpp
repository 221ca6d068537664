#include <utf8proc.h>

#include <algorithm>

#include "earmark/examples.hpp"
#include "earmark/text.hpp"

namespace earmark {
namespace {

constexpr std::u32string_view joiners = U"-‐‑–—_/";
constexpr std::u32string_view apostrophes = U"'’`";
constexpr char32_t last_latin_letter = U'\u024f';

bool is_among(char32_t c, std::u32string_view some) { return some.find(c) != std::u32string_view::npos; }

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }

utf8proc_category_t category_of(char32_t c) { return utf8proc_category(static_cast<utf8proc_int32_t>(c)); }

bool is_mark(char32_t c) {
  return category_of(c) >= UTF8PROC_CATEGORY_MN && category_of(c) <= UTF8PROC_CATEGORY_ME;
}

bool is_part_of_word(char32_t c) {
  return category_of(c) >= UTF8PROC_CATEGORY_LU && category_of(c) <= UTF8PROC_CATEGORY_NO;
}

/// In lower case, and without the accents of Latin letters. In other scripts a mark makes another letter.
std::u32string plain_letters(std::string_view text) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  std::vector<utf8proc_int32_t> codes(utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, options));
  utf8proc_decompose(bytes, std::ssize(text), codes.data(), std::ssize(codes), options);

  std::u32string letters;
  for (const auto code : codes) {
    const auto c = static_cast<char32_t>(code);
    const bool after_latin =
        !letters.empty() && letters.back() <= last_latin_letter && is_part_of_word(letters.back());
    if (!(is_mark(c) && after_latin)) letters += c;
  }
  return letters;
}

/// "Drum and Bass" and "Drum & Bass" become "Drum n Bass".
std::u32string with_short_and(std::u32string text) {
  constexpr std::u32string_view word = U" and ";
  for (auto at = text.find(word); at != std::u32string::npos; at = text.find(word))
    text.replace(at, word.size(), U" n ");
  std::ranges::replace(text, U'&', U'n');
  return text;
}

/// Whether the character at this place is only a matter of spelling.
bool is_spelling(std::u32string_view text, std::size_t at) {
  const auto before_at = text.substr(0, at).find_last_not_of(U' ');
  const auto after_at = text.find_first_not_of(U' ', at + 1);
  const char32_t before = before_at == std::u32string_view::npos ? 0 : text[before_at];
  const char32_t after = after_at == std::u32string_view::npos ? 0 : text[after_at];
  const char32_t c = text[at];

  if (is_digit(before) && is_digit(after)) return false;  // 1-2, 1.2 and 1 2 are not 12
  if (c == U' ') return true;
  if (is_among(c, apostrophes)) return is_part_of_word(after) || before == U'n';  // 80's, Rock 'n' Roll
  const bool begins_number = is_digit(after) && after_at == at + 1;
  if (c == U'.') return is_part_of_word(before) && !(begins_number && text[at - 1] == U' ');
  if (!is_among(c, joiners) || !is_part_of_word(before) || !is_part_of_word(after)) return false;
  return !(begins_number && text[at - 1] == U' ');  // which would be a minus sign
}

}  // namespace

std::string label_key(std::string_view label) {
  if (!is_utf8(label)) return std::string(label);
  const auto text = with_short_and(plain_letters(trimmed(label)));
  std::string key;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_spelling(text, at)) continue;
    utf8proc_uint8_t bytes[4];
    key.append(bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(text[at]), bytes));
  }
  return key;
}

}  // namespace earmark
