#pragma once

#include <string>
#include <string_view>

/// Any text, spelt so that a language of markup shows it and never acts on it.
namespace earmark::report {

std::string markdown_text(std::string_view text);

/// Letters that pdfLaTeX lacks are left to XeLaTeX and LuaLaTeX. pdfLaTeX shows their code points.
std::string latex_text(std::string_view text);

/// The columns that it takes in a terminal, or about its width in letters in print.
std::size_t letters_in(std::string_view text);

}  // namespace earmark::report
