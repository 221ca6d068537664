#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "base/database.hpp"
#include "earmark/settings.hpp"
#include "earmark/tag.hpp"
#include "tagfile/edit.hpp"

namespace earmark::tagging {

using namespace tagfile;

/// One file's part in a run.
struct Record {
  std::int64_t id = 0;
  std::filesystem::path path;  ///< with no links in it
  std::vector<Change> changes;
  Former former;
  std::int64_t fingerprint = 0;  ///< of the file as the run left it
};

/// By fingerprint, where the runs left the files that are not yet undone.
using WrittenPaths = std::map<std::int64_t, std::set<std::string>>;

/// What each run changed, kept beside the library. A record is on the disk before its file is replaced, and
/// does not say whether that happened: undo tells from the file.
class Journal {
 public:
  explicit Journal(const Settings& settings);

  /// Waits until no other process is writing tags, and deletes the drafts that a killed one left.
  void lock(const OnProgress& progress);
  /// Names a draft beside each file, and notes the names in case this process is killed.
  std::vector<std::filesystem::path> name_drafts(std::span<const std::filesystem::path> files);
  void forget_drafts();

  /// Gives each record its id. A `run` of 0 begins a new one, and becomes its number.
  void add(std::int64_t& run, bool keep_time, std::span<Record* const> records);
  void remove(std::span<Record* const> records);
  void mark_undone(std::span<Record* const> records);
  void mark_undone(std::int64_t run);

  std::vector<TagRun> runs();  ///< oldest first
  std::vector<Record> records_to_undo(std::int64_t run);
  WrittenPaths written_paths();

 private:
  void add(std::int64_t run, Record& record);

  Database database_;
  Descriptor lock_;
};

}  // namespace earmark::tagging
