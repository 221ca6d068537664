#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace earmark::training {

/// Adds "What: 12 (a, b, ... and 2 more).", if there are any names.
inline void add_note(std::vector<std::string>& notes, std::string_view what,
                     std::span<const std::string> names) {
  constexpr std::size_t most_named = 10;
  if (names.empty()) return;
  const auto named = names.first(std::min(names.size(), most_named));
  const auto rest = names.size() > most_named ? fmt::format(" and {} more", names.size() - most_named) : "";
  notes.push_back(fmt::format("{}: {} ({}{}).", what, names.size(), fmt::join(named, ", "), rest));
}

}  // namespace earmark::training
