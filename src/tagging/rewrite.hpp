#pragma once

#include <functional>
#include <optional>

#include "tagging/journal.hpp"

namespace earmark::tagging {

/// One file on its way through a rewrite.
struct Job {
  Record record;
  std::string error;  ///< without the name; a job that starts with one is passed over
  bool written = false;
};

struct RewriteSteps {
  std::string_view task;  ///< for the progress bar
  /// What to do to the file of jobs[index], if anything. Called from several threads.
  std::function<std::optional<tagfile::Edit>(std::size_t index, const tagfile::Source& file)> edit;
  /// Called within a transaction of the journal, with files whose drafts are complete and on the disk. If
  /// that fails, they stay as they were.
  std::function<void(std::span<Record* const>)> ready = [](auto) {};
  /// Called with jobs that have ended, once their renames are on the disk.
  std::function<void(std::span<Job>)> finished;
};

/// Replaces each file with an edited and verified copy, a batch at a time, and gives its record the copy's
/// marks. The library keeps the files' analyses. The journal must be locked.
void rewrite(std::span<Job> jobs, const RewriteSteps& steps, Journal& journal, const WriteOptions& options,
             const Settings& settings);

}  // namespace earmark::tagging
