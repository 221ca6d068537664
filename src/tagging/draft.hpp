#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "os/stamp.hpp"
#include "tagfile/layout.hpp"

namespace earmark::tagging {

/// Throws if a new file in this one's place would override a lock, or part it from its other names.
void check_replaceable(const std::filesystem::path& path, const tagfile::Source& file, bool split_links);

/// The next version of a file, made beside it. It is deleted unless it replaces the file.
class Draft {
 public:
  /// Writes `original`, spliced, to `path`, with its owner, mode and extended attributes.
  Draft(std::filesystem::path path, const tagfile::Source& original, tagfile::Splices splices,
        bool keep_time);

  const tagfile::Source& content() const { return *content_; }
  const os::Stamp& original_stamp() const { return original_; }

  /// Takes the place of the original, unless that has changed meanwhile or `check` throws.
  void replace(
      const std::filesystem::path& original, const std::function<void()>& check = [] {}) const;

 private:
  /// Deletes whichever file has the name at the end.
  struct Name {
    std::filesystem::path path;
    ~Name();
  };

  Name name_;
  os::Stamp original_;
  std::optional<tagfile::Source> content_;
};

}  // namespace earmark::tagging
