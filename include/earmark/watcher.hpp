#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// Keeps the library in step with some files and folders, by looking at them now and then. Use it from one
/// thread at a time.
class Watcher {
 public:
  /// It hears what the built-in models and `own_models` need, and works out no answers.
  Watcher(std::vector<std::filesystem::path> paths, Settings settings,
          const std::vector<Model>& own_models = {});
  ~Watcher();

  /// The first look is a scan. Later ones hear only files that are new or have changed, and wait until two
  /// looks have found a file alike, since it may be half copied. Their progress names no task until they hear
  /// one. Gives how long to wait before the next, so that looking takes a small share of one core.
  std::chrono::milliseconds look();

  /// What could not be read for a reason that may pass, such as a permission or a missing drive, and so is
  /// not in the library. A look tries these again once a minute.
  const std::vector<Track>& failures() const;

  /// Makes the next look try those again, and wait for no file.
  void hurry();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace earmark

#pragma GCC visibility pop
