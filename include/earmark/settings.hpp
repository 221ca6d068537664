#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace earmark {

struct Progress {
  std::string_view task;  ///< such as "Listening"
  std::size_t done = 0;
  std::size_t total = 0;  ///< 0 while unknown
};

/// Called on the caller's thread, several times a second. Throw from it to cancel; finished work is kept.
using OnProgress = std::function<void(const Progress&)>;

/// What every job shares.
struct Settings {
  std::filesystem::path library;  ///< empty: $EARMARK_LIBRARY, else earmark/library.db in the XDG data folder
  int jobs = 0;                   ///< files or folds worked on at once; 0: one for each core
  bool whole = false;             ///< hear all of each track, not excerpts
  bool rescan = false;            ///< analyse files again even if they have not changed
  std::vector<std::string> excludes;  ///< shell patterns of files and folders to leave out
  OnProgress progress = [](const Progress&) {};

  /// Told of what a job did beside its work, such as setting a damaged library aside.
  std::function<void(const std::string&)> notice = [](const std::string&) {};
};

}  // namespace earmark

#pragma GCC visibility pop
