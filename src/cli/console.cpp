#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

#include "earmark/error.hpp"
#include "earmark/output.hpp"
#include "earmark/text.hpp"
#include "os/terminal.hpp"

namespace earmark::cli {
namespace {

using namespace std::chrono_literals;
constexpr std::size_t bar_width = 24;
constexpr auto redraw_interval = 100ms;
constexpr auto time_before_estimate = 2s;  // an earlier one would jump about

std::string bar_of(const Progress& progress, std::chrono::duration<double> spent) {
  const auto [task, done, total] = progress;
  if (total == 0) return fmt::format("{}: {}", task, done);
  const std::string filled(bar_width * done / total, '=');
  auto bar = fmt::format("{} [{:<{}}] {}/{}", task, filled, bar_width, done, total);
  if (done == 0 || spent <= time_before_estimate) return bar;
  const double left = spent.count() * static_cast<double>(total - done) / static_cast<double>(done);
  return fmt::format("{}, {} left", bar, clock_time(left));
}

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
    shown = joined(split(text, '\n'), "\n", printable);
    text = shown;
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

void Console::save(const std::filesystem::path& output, std::string_view bytes) {
  say_kept(output, save_output(output, bytes));
}

void Console::say_kept(const std::filesystem::path& output, const std::filesystem::path& copy) {
  if (!copy.empty()) say(fmt::format("The earlier {} is kept as {}.", output.native(), copy.native()));
}

void Console::show(const Progress& progress) {
  const auto now = Clock::now();
  if (progress.task != task_) {
    task_ = progress.task;
    task_began_ = now;
    last_shown_ = now;
    bar_.clear();
  }
  if (now - last_shown_ >= redraw_interval) {
    last_shown_ = now;
    flush();
    erase_bar();
    bar_ = bar_of(progress, now - task_began_);
  }
  if (has_terminal_ && !bar_.empty() && !std::exchange(bar_shown_, true)) to_stderr(bar_);
}

void Console::erase_bar() {
  if (std::exchange(bar_shown_, false)) to_stderr("\r\x1b[K");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace earmark::cli
