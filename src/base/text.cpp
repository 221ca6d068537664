#include "earmark/text.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace earmark {
namespace {

constexpr int first_stray = 0xdc00;  // a byte that is not UTF-8 is given as this plus its value

bool is_stray(int code) { return code >= first_stray && code <= first_stray + 0xff; }

/// Calls visit(code point, its bytes) for each character.
template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    utf8proc_int32_t code = bytes[0];
    auto size = code < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &code);
    if (size < 1) {
      size = 1;
      code = first_stray + bytes[0];
    }
    visit(code, text.substr(0, size));
    text.remove_prefix(size);
  }
}

/// Whether a terminal would act on the character: controls, line separators and changes of direction.
bool is_control(int code) {
  const bool c0_or_c1 = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool separator_or_embedding = code >= 0x2028 && code <= 0x202e;
  const bool isolate = code >= 0x2066 && code <= 0x2069;
  return c0_or_c1 || separator_or_embedding || isolate;
}

/// Applies utf8proc's options. Text that is not UTF-8 stays as it is.
std::string mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                 &bytes, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(bytes, &std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

std::string folded_unicode(std::string_view name) {
  std::string key;
  for_each_character(
      mapped(name, UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK),
      [&](int code, std::string_view bytes) {
        const bool letter_or_digit = utf8proc_category(code) <= UTF8PROC_CATEGORY_NO;
        if (letter_or_digit || is_stray(code)) key += bytes;
      });
  return key;
}

/// The same for valid text, many times as fast: only what is not ASCII goes through utf8proc.
std::string folded_by_runs(std::string_view name) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  std::string key;
  key.reserve(name.size());
  while (!name.empty()) {
    const char c = name[0];
    if (c >= 'A' && c <= 'Z') key += static_cast<char>(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) key += c;
    const std::size_t run = std::ranges::find_if(name, is_ascii) - name.begin();
    if (run > 0) key += folded_unicode(name.substr(0, run));
    name.remove_prefix(std::max<std::size_t>(run, 1));
  }
  return key;
}

/// Whether a spreadsheet would run the cell. A negative number is no formula.
bool is_formula(std::string_view cell) {
  if (cell.empty() || std::string_view("=+-@\t\r").find(cell[0]) == std::string_view::npos) return false;
  double number = 0;
  return std::from_chars(cell.data(), cell.data() + cell.size(), number).ptr != cell.data() + cell.size();
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string out = "\"";
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {  // as a scan's many labels are
    out.append(text) += '"';
    return out;
  }
  for_each_character(text, [&](int code, std::string_view bytes) {
    if (code == '"' || code == '\\') out += '\\';
    if (is_control(code) || is_stray(code)) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
    }
  });
  return out + '"';
}

std::string printable(std::string_view text) {
  std::string out;
  for_each_character(text, [&](int code, std::string_view bytes) {
    if (is_control(code) || is_stray(code)) {
      out += code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    } else {
      out += bytes;
    }
  });
  return out;
}

std::string csv_row(std::span<const std::string> cells) {
  std::string out;
  for (const auto& cell : cells) {
    if (&cell != cells.data()) out += ',';
    const std::string text = is_formula(cell) ? "'" + cell : cell;
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
      out += text;
    } else {
      std::string quoted(2 * text.size() + 2, '\0');  // room for doubling every character
      out.append(quoted, 0, csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    }
  }
  return out + '\n';
}

std::string decimal(double number, int digits) {
  char text[330];  // enough for the largest double
  return {text, std::to_chars(text, std::end(text), number, std::chars_format::fixed, digits).ptr};
}

bool is_utf8(std::string_view text) {
  bool valid = true;
  for_each_character(text, [&](int code, std::string_view) { valid = valid && !is_stray(code); });
  return valid;
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00a0", "\ufeff"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back().push_back(c);
    }
  }
  return parts;
}

std::string composed(std::string_view text) { return mapped(text, UTF8PROC_COMPOSE); }

std::string decomposed(std::string_view text) { return mapped(text, UTF8PROC_DECOMPOSE); }

std::string folded(std::string_view name) {
  const auto key = is_utf8(name) ? folded_by_runs(name) : folded_unicode(name);
  return key.empty() ? std::string(name) : key;  // a name such as "!!!" has no letters
}

std::string artist_key(std::string_view name) {
  std::string lower = mapped(trimmed(name), UTF8PROC_CASEFOLD);
  for (const auto* guests : {" feat. ", " feat ", " ft. ", " featuring ", " (feat", " (ft.", ";"}) {
    lower.resize(std::min(lower.size(), lower.find(guests)));
  }
  constexpr std::string_view leading_the = "the ";
  constexpr std::string_view trailing_the = ", the";
  if (lower.starts_with(leading_the)) lower.erase(0, leading_the.size());
  if (lower.ends_with(trailing_the)) lower.resize(lower.size() - trailing_the.size());
  constexpr std::string_view conjunction = " and ";  // dropped, since folding drops "&"
  if (const auto at = lower.find(conjunction); at != std::string::npos) lower.erase(at, conjunction.size());
  const auto key = folded(lower);
  const bool nobody = key == "variousartists" || key == "various" || key == "va" || key == "unknown" ||
                      key == "unknownartist";
  return nobody ? "" : key;
}

}  // namespace earmark
