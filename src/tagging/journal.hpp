#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>

#include "base/database.hpp"
#include "earmark/settings.hpp"
#include "earmark/tag.hpp"
#include "os/file_lock.hpp"
#include "tagfile/edit.hpp"
#include "tagging/follow.hpp"
#include "tagging/writers.hpp"

namespace earmark::tagging {

/// One file's part in a run.
struct Record {
  std::int64_t id = 0;
  std::string path;  ///< with no links in it
  std::vector<FieldChange> changes;
  tagfile::Former former;
  std::int64_t recording = 0;    ///< 0 in a record of format 1
  std::int64_t fingerprint = 0;  ///< what such a record has instead: that of the bytes that the run left
  Marks marks;
};

struct Run : TagRun {
  bool tried = false;        ///< an undo has been through all of its files
  std::size_t waiting = 0;   ///< the files that the last undo could not restore
  bool passed_over = false;  ///< an older run was asked for since, so those files hold nothing up
};

/// A draft that is about to take a file's place.
struct Replacement {
  std::int64_t old_file_id = 0;
  std::int64_t new_file_id = 0;
  Version version;
};

enum class Outcome { restored, left_alone, failed };

/// What each run changed, kept beside the library. A record is on the disk before its file is replaced, and
/// does not say whether that happened: undo tells from the file.
class Journal {
 public:
  explicit Journal(const Settings& settings);

  static std::filesystem::path path(const Settings& settings);

  /// Waits until no other process is writing tags, and deletes the drafts that a killed one left.
  void lock(const OnProgress& progress);
  /// Names a draft beside each file, and notes the names in case this process is killed.
  std::vector<std::string> name_drafts(std::span<const std::string_view> files);
  void forget_drafts();

  /// Keeps all that `work` does to the journal or nothing, and waits for the disk only once.
  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  /// The number that a new run gets.
  std::int64_t next_run();
  /// Does nothing if the run is there already.
  void add_run(std::int64_t run, bool keep_time);
  /// Gives the record its id.
  void add(std::int64_t run, Record& record);
  void remove(const Record& record);
  /// Lets the records of earlier runs follow the file, and notes the new version as one of Earmark's own.
  void note(const Replacement& replacement);
  void note(const Record& record, Outcome outcome);
  void mark_tried(std::int64_t run);
  void pass_over_runs_after(std::int64_t run);

  std::vector<Run> runs();  ///< oldest first
  /// Those that are not restored or, with `only_waiting`, that the last undo failed on.
  std::vector<Record> records_to_undo(std::int64_t run, bool only_waiting);
  /// The records of all runs that are not restored, without their changes.
  std::vector<Record> open_records();
  /// The versions that Earmark wrote last.
  std::set<Version> own_writes();

 private:
  void read_changes(Record& record);

  Database database_;
  std::optional<os::FileLock> lock_;
};

}  // namespace earmark::tagging
