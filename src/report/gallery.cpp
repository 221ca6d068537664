#include "report/gallery.hpp"

#include <fmt/format.h>

namespace earmark::report {
namespace {

/// Small letters and digits, with a hyphen for each run of anything else. Every system and LaTeX take those.
std::string file_stem(std::string_view name) {
  std::string stem;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z') {
      stem += static_cast<char>(c - 'A' + 'a');
    } else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  return stem;
}

}  // namespace

void Gallery::add(ResultTable table) {
  if (table.rows.empty()) return;
  sign(table.caption);
  figures_.tables.push_back(std::move(table));
}

void Gallery::add(Chart chart) {
  if (chart.svg.empty()) return;
  sign(chart.caption);
  figures_.charts.push_back(std::move(chart));
}

void Gallery::add(std::vector<Chart> charts) {
  for (auto& chart : charts) add(std::move(chart));
}

void Gallery::sign(Caption& caption) const {
  caption.name =
      file_stem(fmt::format("{} {}", owner_.name, caption.name.empty() ? caption.kind : caption.name));
  if (!owner_.title.empty()) caption.title += fmt::format(" ({})", owner_.title);
  caption.evaluation = owner_.evaluation;
}

}  // namespace earmark::report
