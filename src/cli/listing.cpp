#include "cli/listing.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/columns.hpp"
#include "earmark/text.hpp"
#include "os/terminal.hpp"

namespace earmark::cli {
namespace {

constexpr std::string_view gap = "  ";

}  // namespace

Listing::Listing(const std::vector<Heading>& headings) : widths_(headings.size()) {
  std::vector<std::string> names;
  for (const auto& heading : headings) {
    names.push_back(heading.name);
    aligns_.push_back(heading.align);
  }
  add(std::move(names));
}

void Listing::add(std::vector<std::string> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = printable(cells[i]);
    widths_[i] = std::max(widths_[i], width_of(cells[i]));
  }
  rows_.push_back(std::move(cells));
}

std::string Listing::text() const {
  std::string lines;
  for (const auto& cells : rows_) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const bool is_last = i + 1 == cells.size();
      const std::string spaces(widths_[i] - width_of(cells[i]), ' ');
      if (aligns_[i] == Align::right) lines += spaces;
      lines += cells[i];
      if (aligns_[i] == Align::left && !is_last) lines += spaces;
      lines += is_last ? "\n" : gap;
    }
  }
  return lines;
}

std::string shown_name(const Track& track) {
  auto name = name_of(track);
  if (!os::is_terminal(stdout)) return name;
  std::error_code failure;
  const auto here = std::filesystem::current_path(failure).native() + '/';
  if (!failure && name.starts_with(here)) name.erase(0, here.size());
  return name;
}

}  // namespace earmark::cli
