#pragma once

#include <filesystem>
#include <optional>

#include "library/file.hpp"
#include "tagfile/layout.hpp"

namespace earmark::tagging {

using namespace tagfile;

/// Throws if a new file in this one's place would override a lock, or part it from its other names.
void check_replaceable(const std::filesystem::path& path, const Source& file, bool split_links);

/// The next version of a file, made beside it. It is deleted unless it replaces the file.
class Draft {
 public:
  /// Writes `original`, spliced, to `path`, with its owner, mode and extended attributes.
  Draft(std::filesystem::path path, const Source& original, Splices splices, bool keep_time);

  const Source& content() const { return *content_; }
  const library::Stamp& original_stamp() const { return original_; }
  /// Waits until it is on the disk.
  void sync() const;
  /// Takes the place of the original, unless that has changed meanwhile.
  void replace(const std::filesystem::path& original) const;

 private:
  struct Name {
    std::filesystem::path path;
    ~Name();
  };

  Name name_;
  library::Stamp original_;
  std::optional<Source> content_;
};

/// Waits until the renames in a folder are on the disk.
void sync_folder(const std::filesystem::path& folder);

}  // namespace earmark::tagging
