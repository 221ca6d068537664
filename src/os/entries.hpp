#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/stamp.hpp"

/// What folders hold, and what they lack.
namespace earmark::os {

/// A folder that has been listed. It stays open, so that asking about an entry need not resolve a whole path.
class OpenFolder {
 public:
  /// Throws SystemError, without the folder's name, unless it can read all the names.
  explicit OpenFolder(const std::string& path);

  const std::vector<std::string>& names() const { return names_; }  ///< sorted

  /// Whether that entry is a file or a folder, if the listing says so.
  std::optional<FileKind> listed_kind(std::size_t entry) const { return kinds_[entry]; }

  FileStatus link_status_of(const std::string& name) const;

 private:
  std::shared_ptr<void> stream_;
  int descriptor_ = -1;
  std::vector<std::string> names_;
  std::vector<std::optional<FileKind>> kinds_;
};

/// Whether nothing is at the path. What merely cannot be reached is not missing.
bool is_missing(const std::string& path);

}  // namespace earmark::os
