#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "base/clock_time.hpp"
#include "earmark/model.hpp"
#include "earmark/settings.hpp"

namespace earmark::cli {

/// Results go to stdout and messages to stderr, around a progress bar if stderr is a terminal.
class Console {
 public:
  Console();
  ~Console() { erase_bar(); }

  /// Writes results. A file or pipe gets their bytes, which keeps a CSV's paths exact; a terminal gets
  /// escapes.
  void print(std::string_view text);

  /// One line for the user, made safe for a terminal.
  void say(std::string_view message);

  /// Says what went wrong with one file, which makes the exit status 1.
  void report_failure(std::string_view message);

  /// Writes a file with save_output, and says if that kept a copy.
  void save(const std::filesystem::path& output, std::string_view bytes);

  /// Says where the file that an output replaced is kept, unless `copy` is empty.
  void say_kept(const std::filesystem::path& output, const std::filesystem::path& copy);

  void show(const Progress& progress);

  /// Throws if the results could not be written.
  void flush();

  int exit_status() const { return failed_ ? 1 : 0; }

 private:
  using Clock = std::chrono::steady_clock;

  void erase_bar();

  bool has_terminal_;     ///< for messages
  bool shares_terminal_;  ///< with the results
  bool bar_shown_ = false;
  bool failed_ = false;
  std::string task_;
  std::string bar_;
  Clock::time_point task_began_;
  Clock::time_point last_shown_;
};

/// What `spell` makes of each item, with a separator between.
std::string joined(const auto& items, std::string_view separator, auto spell) {
  std::string text;
  for (std::string_view gap; const auto& item : items)
    text.append(std::exchange(gap, separator)).append(std::invoke(spell, item));
  return text;
}

/// "1 track", "2 tracks".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace earmark::cli
