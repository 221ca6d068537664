#pragma once

#include <cstdint>
#include <string_view>

#pragma GCC visibility push(default)

namespace earmark {

/// What came of reading a file. Libraries store these numbers.
enum class Status : std::uint8_t { ok = 0, silent = 1, too_short = 2, error = 3 };

/// "ok", "silent", "too-short" or "error".
constexpr std::string_view name_of(Status status) {
  constexpr std::string_view names[] = {"ok", "silent", "too-short", "error"};
  return names[static_cast<int>(status)];
}

}  // namespace earmark

#pragma GCC visibility pop
