#pragma once

#include <string>
#include <string_view>

#include "earmark/model.hpp"

/// Fitting text to the columns of a terminal. The text is printable UTF-8.
namespace earmark::cli {

/// A Chinese character takes two columns, and an accent none.
std::size_t width_of(std::string_view text);

/// With spaces after it, up to `width`.
std::string padded(std::string text, std::size_t width);

/// With an ellipsis in place of what does not fit.
std::string shortened(std::string_view text, std::size_t width);

/// In lines that fit, each after `indent`. They break at a space or a slash where there is one.
std::string wrapped(std::string_view text, std::size_t width, std::string_view indent);

std::size_t longest_label(const Model& model);

}  // namespace earmark::cli
