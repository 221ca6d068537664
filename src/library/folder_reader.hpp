#pragma once

#include <future>
#include <map>

#include "earmark/settings.hpp"
#include "library/file.hpp"
#include "library/waiting_pool.hpp"

namespace earmark::library {

struct FolderEntry;

/// What a folder holds.
struct FolderContents {
  std::string failure;     ///< why it cannot be listed
  bool is_marked = false;  ///< it has the ignore marker, and so no entries
  std::map<std::string, Division> divisions;
  std::vector<std::future<std::vector<FolderEntry>>> batches;  ///< of its entries, by name
};

/// A music file, a folder, a link, or something that cannot be reached.
struct FolderEntry {
  std::string name;
  os::FileStatus status;  ///< of a link itself
  features::Medium medium = features::Medium::audio;
  std::future<FolderContents> contents;  ///< of a folder
};

/// What a path that was named turned out to be, through any links.
struct NamedPath {
  os::FileKind kind = os::FileKind::missing;
  std::future<FolderContents> contents;  ///< of a folder
  std::string real_path;                 ///< of a folder
};

/// Reads folders and all below them ahead of a walk, many at once, since each request to a NAS has to wait.
/// It follows no link below a folder, and passes over what `is_left_out`.
class FolderReader {
 public:
  /// `report` is called while `get` waits, and may throw.
  FolderReader(const Settings& settings, std::function<void()> report);

  std::future<NamedPath> look_at(const std::string& path);
  std::future<FolderContents> read(const std::string& path, const std::string& real_path);

  template <class Result>
  Result get(std::future<Result> result) {
    return pool_.get(std::move(result));
  }

 private:
  struct Listed;

  FolderContents list(const std::string& path, const std::string& real_path);
  std::vector<FolderEntry> examine(const Listed& folder, std::size_t first);

  const Settings& settings_;
  WaitingPool pool_;
};

/// The path of a name in a folder.
std::string below(std::string folder, std::string_view name);

}  // namespace earmark::library
