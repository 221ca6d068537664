#include "report/markup.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <map>
#include <vector>

#include "earmark/text.hpp"

namespace earmark::report {
namespace {

struct Character {
  int code = 0;
  std::string bytes;
};

/// Of the text made printable, and so valid.
std::vector<Character> characters_of(std::string_view text) {
  const auto valid = printable(composed(text));
  std::vector<Character> characters;
  for (std::string_view rest = valid; !rest.empty();) {
    utf8proc_int32_t code = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &code);
    characters.push_back({.code = code, .bytes = std::string(rest.substr(0, size))});
    rest.remove_prefix(size);
  }
  return characters;
}

/// Whether LaTeX's default fonts have it: a Latin letter with one common accent, or one of a few others.
bool is_in_default_fonts(const Character& character) {
  constexpr int end_of_latin = 0x180;
  constexpr std::string_view others = "ßæÆøØœŒłŁı¡¿§©°±×–—‘’“”…";
  constexpr std::string_view ogonek = "\u0328";
  const auto parts = decomposed(character.bytes);
  const bool is_accented =
      character.code < end_of_latin && parts != character.bytes && !parts.ends_with(ogonek);
  return is_accented || others.find(character.bytes) != std::string_view::npos;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  static const std::map<char, std::string_view> entities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'~', "&#126;"}, {'$', "&#36;"}};
  constexpr std::string_view marks = "\\`*_[]|";
  std::string spelt;
  for (const char c : printable(text)) {
    if (marks.find(c) != std::string_view::npos) spelt += '\\';
    spelt += entities.contains(c) ? entities.at(c) : std::string_view(&c, 1);
  }
  return spelt;
}

std::string latex_text(std::string_view text) {
  // A bracket or a star would otherwise be read as part of the \\ that ends the row before.
  static const std::map<int, std::string_view> commands = {{'#', R"(\#)"},
                                                           {'$', R"(\$)"},
                                                           {'%', R"(\%)"},
                                                           {'&', R"(\&)"},
                                                           {'_', R"(\_)"},
                                                           {'{', R"(\{)"},
                                                           {'}', R"(\})"},
                                                           {'[', "{[}"},
                                                           {']', "{]}"},
                                                           {'*', "{*}"},
                                                           {'\\', R"(\textbackslash{})"},
                                                           {'~', R"(\textasciitilde{})"},
                                                           {'^', R"(\textasciicircum{})"},
                                                           {'<', R"(\textless{})"},
                                                           {'>', R"(\textgreater{})"},
                                                           {'|', R"(\textbar{})"},
                                                           {'`', R"(\textasciigrave{})"},
                                                           {'"', R"(\texttt{\char34})"}};
  constexpr int end_of_ascii = 0x80;
  std::string spelt;
  int last = 0;
  for (const auto& character : characters_of(text)) {
    const int code = character.code;
    const bool would_join =
        code == last && (code == '-' || code == '\'' || code == ',');  // as -- makes a dash
    if (would_join) spelt += "{}";
    if (commands.contains(code)) {
      spelt += commands.at(code);
    } else if (code < end_of_ascii || is_in_default_fonts(character)) {
      spelt += character.bytes;
    } else {
      spelt += fmt::format(R"({{\ifdefined\Umathchar {}\else[U+{:04X}]\fi}})", character.bytes, code);
    }
    last = code;
  }
  return spelt;
}

std::size_t letters_in(std::string_view text) {
  std::size_t letters = 0;
  for (const auto& character : characters_of(text)) letters += utf8proc_charwidth(character.code);
  return letters;
}

}  // namespace earmark::report
