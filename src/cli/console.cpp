#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "os/terminal.hpp"

namespace earmark::cli {
namespace {

using namespace std::chrono_literals;
constexpr std::size_t bar_width = 24;

void to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

[[noreturn]] void throw_write_failure() {
  throw Error(fmt::format("cannot write the results: {}", std::strerror(errno)));
}

}  // namespace

Console::Console() : has_terminal_(os::is_terminal(stderr)), shares_terminal_(os::is_terminal(stdout)) {}

void Console::print(std::string_view text) {
  std::string shown;
  if (shares_terminal_) {
    erase_bar();
    text = shown = joined(split(text, '\n'), "\n", printable);
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw_write_failure();
}

void Console::flush() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw_write_failure();
}

void Console::say(std::string_view message) {
  erase_bar();
  std::fflush(stdout);  // a failure stays marked, for flush to find
  to_stderr(printable(message) + '\n');
}

void Console::report_failure(std::string_view message) {
  say(fmt::format("earmark: {}", message));
  failed_ = true;
}

void Console::show(const Progress& progress) {
  const auto now = Clock::now();
  if (progress.task != task_) task_ = progress.task, task_began_ = last_shown_ = now, bar_.clear();
  if (now - last_shown_ >= 100ms) {
    last_shown_ = now;
    flush();
    erase_bar();
    const auto [task, done, total] = progress;
    bar_ = fmt::format("{}: {}", task, done);
    if (total > 0) {
      bar_ = fmt::format("{} [{:<{}}] {}/{}", task, std::string(bar_width * done / total, '='), bar_width,
                         done, total);
      const double spent = std::chrono::duration<double>(now - task_began_).count();
      const double left = spent * static_cast<double>(total - done) / static_cast<double>(done);
      if (done > 0 && spent > 2) bar_ += fmt::format(", {} left", clock_time(left));
    }
  }
  if (has_terminal_ && !bar_.empty() && !std::exchange(bar_shown_, true)) to_stderr(bar_);
}

void Console::erase_bar() {
  if (std::exchange(bar_shown_, false)) to_stderr("\r\x1b[K");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent(float probability) {
  return fmt::format("{}%", std::min(std::lround(100 * probability), 99L));
}

std::string with_confidence(const Guess& guess) { return guess.label + ' ' + percent(guess.confidence); }

std::string unsure(const Prediction& prediction) {
  return "unsure (" + with_confidence(prediction.best) + ')';
}

std::string sure_labels(const Prediction& prediction) {
  return joined(prediction.labels, "; ", &Guess::label);
}

std::size_t longest_label(const Model& model) {
  return std::ranges::max(model.labels(), {}, &std::string::size).size();
}

std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace earmark::cli
