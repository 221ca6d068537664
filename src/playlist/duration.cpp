#include <fmt/format.h>

#include <charconv>
#include <regex>

#include "earmark/error.hpp"
#include "earmark/playlist.hpp"

namespace earmark {

double parse_duration(std::string_view text) {
  static const std::regex clock(R"((?:(\d+):)?(\d+):([0-5]\d))");  // as lengths are printed: 3:07, or 1:02:45
  static const std::regex units(
      R"((?:(\d+\.?\d*) ?(?:h|hrs?|hours?) ?)?(?:(\d+\.?\d*) ?(?:m|mins?|minutes?|$) ?)?(?:(\d+\.?\d*) ?(?:s|secs?|seconds?))?)",
      std::regex::icase);
  constexpr std::size_t longest_text = 40;  // std::regex recurses for each character
  std::cmatch parts;                        // hours, minutes and seconds
  const auto is = [&](const std::regex& form) {
    return std::regex_match(text.data(), text.data() + text.size(), parts, form);
  };
  double seconds = 0;
  if (text.size() < longest_text && (is(clock) || is(units))) {
    for (int i = 1; i <= 3; ++i) {
      double number = 0;
      std::from_chars(parts[i].first, parts[i].second, number);
      seconds = 60 * seconds + number;
    }
  }
  if (seconds <= 0) throw Error(fmt::format("\"{}\" is not a duration such as 45m, 1h30m or 1:30:00", text));
  return seconds;
}

}  // namespace earmark
