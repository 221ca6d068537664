#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

namespace earmark {

/// "3:07", or "1:02:45".
inline std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace earmark
