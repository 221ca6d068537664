#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "earmark/settings.hpp"
#include "os/lease.hpp"
#include "os/stamp.hpp"
#include "tagfile/source.hpp"

/// Leaving alone a file that another program is still writing: the rest would go to the replaced file, and be
/// lost. A writer has the file open, or changes it now and then, or has paused and left it cut short.
namespace earmark::tagging {

/// Finds the writers of files that no lease tells of. It looks through the processes once, when first asked.
class OpenFiles {
 public:
  bool has_writer(const std::filesystem::path& real_path);

 private:
  std::once_flag listed_;
  std::set<std::filesystem::path> paths_;
};

/// A file that is open for reading, and watched for writers on this machine.
class WatchedFile {
 public:
  explicit WatchedFile(const std::filesystem::path& real_path);

  const tagfile::Source& source() const { return source_; }
  /// Throws if another program has the file open for writing, or has asked to since it was first watched.
  void check_no_writer(OpenFiles& open_files) const;

 private:
  std::filesystem::path path_;
  tagfile::Source source_;
  os::ReadLease lease_;
};

/// Tells one of Earmark's own writes from another program's.
struct Version {
  std::int64_t size = 0;
  std::int64_t modified = 0;  ///< in nanoseconds since 1970

  static Version of(const os::Stamp& stamp) { return {.size = stamp.size, .modified = stamp.modified}; }
  auto operator<=>(const Version&) const = default;
};

/// A writer on another machine shows only in a file's changes. So a file that has just changed must stay as
/// it is for a moment. That moment begins for all files at once, and passes while the run does other work.
class Settling {
 public:
  static constexpr std::chrono::milliseconds moment{1500};

  /// Notes the files as they are now. Those that are as Earmark itself has just left them need no time.
  Settling(std::span<const std::string_view> paths, const std::set<Version>& own_writes,
           const Settings& settings);

  /// Whether paths[index] had just changed.
  bool is_fresh(std::size_t index) const { return files_[index].settled_at.has_value(); }
  /// Waits until its moment is over.
  void wait(std::size_t index) const;
  /// Throws if it is no longer as it was noted.
  void check_unchanged(std::size_t index, const tagfile::Source& file) const;

 private:
  struct File {
    std::optional<Version> version;
    std::optional<std::chrono::steady_clock::time_point> settled_at;
  };

  std::vector<File> files_;
};

/// Throws if some of the file's audio has not come. A download that went on would put it in the wrong place.
void check_complete(const tagfile::Source& file);

}  // namespace earmark::tagging
