#include "cli/columns.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <limits>

namespace earmark::cli {
namespace {

struct Extent {
  std::size_t bytes = 0;
  std::size_t width = 0;
};

/// As much of the start of the text as fits.
Extent fitting(std::string_view text, std::size_t width) {
  Extent extent;
  while (extent.bytes < text.size()) {
    const auto rest = text.substr(extent.bytes);
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(rest.data());
    utf8proc_int32_t code = bytes[0];
    const bool is_ascii = code < 0x80;
    const auto size =
        is_ascii ? 1 : std::max<utf8proc_ssize_t>(utf8proc_iterate(bytes, std::ssize(rest), &code), 1);
    const auto columns = is_ascii || code < 0 ? 1 : utf8proc_charwidth(code);
    if (extent.width + columns > width) break;
    extent.bytes += size;
    extent.width += columns;
  }
  return extent;
}

}  // namespace

std::size_t width_of(std::string_view text) { return fitting(text, std::numeric_limits<int>::max()).width; }

std::string padded(std::string text, std::size_t width) {
  text.append(width - std::min(width, width_of(text)), ' ');
  return text;
}

std::string shortened(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) return std::string(text);
  return std::string(text.substr(0, fitting(text, width - 1).bytes)) + "…";
}

std::string wrapped(std::string_view text, std::size_t width, std::string_view indent) {
  std::string lines;
  while (!text.empty()) {
    auto line = text.substr(0, fitting(text, width - indent.size()).bytes);
    const auto last_break = line.find_last_of(" /");
    if (line.size() < text.size() && last_break != std::string_view::npos)
      line = line.substr(0, last_break + 1);
    lines.append(indent).append(line) += '\n';
    text.remove_prefix(line.size());
  }
  return lines;
}

std::size_t longest_label(const Model& model) {
  std::size_t longest = 0;
  for (const auto& label : model.labels()) longest = std::max(longest, width_of(label));
  return longest;
}

}  // namespace earmark::cli
