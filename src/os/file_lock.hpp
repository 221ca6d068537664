#pragma once

#include <filesystem>

#include "os/files.hpp"

namespace earmark::os {

/// Lets processes take turns. It is given up with this object, or when the process ends in any way.
class FileLock {
 public:
  /// Creates the file if need be. Errors name it.
  explicit FileLock(std::filesystem::path path);

  /// False if another has it.
  bool try_lock();

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace earmark::os
