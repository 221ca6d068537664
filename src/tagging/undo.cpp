#include <fmt/format.h>

#include <algorithm>

#include "earmark/tag.hpp"
#include "library/file.hpp"
#include "tagfile/recording.hpp"
#include "tagging/change.hpp"
#include "tagging/follow_records.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;
using tagging::Run;

std::optional<tagfile::Edit> edit_back(const tagging::Record& record, const tagfile::Source& file,
                                       FileChange& result) {
  if (record.recording != 0) {
    // The same recording has the same length, and so is as complete as it was.
    if (tagfile::recording_of(file) != record.recording) throw Error("another file has taken its name");
  } else if (library::fingerprint(record.path) != record.fingerprint) {
    tagging::check_complete(file);
  }
  auto changes = tagging::reversed(record.changes, tagfile::read(file), result);
  if (changes.empty()) return {};
  return tagfile::Edit(file, std::move(changes), &record.former);
}

tagging::Outcome outcome_of(const FileChange& file) {
  if (file.failed) return tagging::Outcome::failed;
  return file.message.empty() ? tagging::Outcome::restored : tagging::Outcome::left_alone;
}

TagResult undo_run(const Run& run, bool only_waiting, tagging::Journal& journal, WriteOptions options,
                   const Settings& settings) {
  std::vector<tagging::Job> jobs;
  for (auto& record : journal.records_to_undo(run.number, only_waiting)) {
    jobs.push_back({.record = std::move(record)});
  }
  tagging::follow_records(jobs, journal, settings);
  Plan files;
  for (const auto& job : jobs) files.push_back({.path = job.record.path});

  const auto edit_file = [&](std::size_t i, const tagfile::Source& file) {
    return edit_back(jobs[i].record, file, files[i]);
  };
  const auto note_outcomes = [&](std::span<tagging::Job> batch) {
    journal.transaction([&] {
      for (const auto& job : batch) {
        auto& file = files[&job - jobs.data()];
        if (!job.error.empty()) tagging::fail(file, job.error);
        journal.note(job.record, outcome_of(file));
      }
    });
  };
  options.keep_time |= run.keep_time;
  tagging::rewrite(jobs, {.task = "Restoring tags", .edit = edit_file, .finished = note_outcomes}, journal,
                   options, settings);
  journal.mark_tried(run.number);
  return {.run = run.number, .files = std::move(files)};
}

/// Whether the file is gone from among other files. With its folder missing or empty, a drive may be
/// unplugged.
bool was_deleted(const FileChange& file) {
  std::error_code failure;
  if (fs::status(file.path, failure).type() != fs::file_type::not_found) return false;
  const bool is_empty = fs::is_empty(file.path.parent_path(), failure);
  return !failure && !is_empty;
}

[[noreturn]] void ask_which(const TagResult& unfinished, const Run& older) {
  const auto& file = *std::ranges::find_if_not(unfinished.files, was_deleted);
  throw Error(
      fmt::format("run {0} is not wholly undone ({1}: {2}). Name the run that you mean: {0} to try again, or "
                  "{3} to go on to the one before",
                  unfinished.run, file.path.native(), file.message, older.number));
}

/// Finishes the last run that an undo left unfinished, if any of its files are back, or else undoes the last
/// that is untouched.
TagResult undo_last(std::span<const Run> runs, tagging::Journal& journal, const WriteOptions& options,
                    const Settings& settings) {
  std::optional<TagResult> unfinished;
  for (auto left = runs.size(); left > 0; --left) {
    const auto& run = runs[left - 1];
    if (run.undone) continue;
    if (!run.tried) {
      if (unfinished) ask_which(*unfinished, run);
      return undo_run(run, false, journal, options, settings);
    }
    auto result = undo_run(run, true, journal, options, settings);
    const auto is_news = [&](const FileChange& file) {
      return run.passed_over ? !file.fields.empty() : !file.failed;
    };
    if (std::ranges::any_of(result.files, is_news)) return result;
    const bool holds_up = !run.passed_over && !std::ranges::all_of(result.files, was_deleted);
    if (holds_up && !unfinished) unfinished = std::move(result);
  }
  return unfinished.value_or(TagResult());
}

}  // namespace

TagResult undo_tags(std::optional<std::int64_t> number, const WriteOptions& options,
                    const Settings& settings) {
  tagging::Journal journal(settings);
  journal.lock(settings.progress);
  const auto runs = journal.runs();
  if (!number) return undo_last(runs, journal, options, settings);
  const auto run = std::ranges::find(runs, *number, &Run::number);
  if (run == runs.end()) throw Error(fmt::format("there is no run {}", *number));
  journal.pass_over_runs_after(*number);
  return undo_run(*run, false, journal, options, settings);
}

std::vector<TagRun> tag_runs(const Settings& settings) {
  const auto runs = tagging::Journal(settings).runs();
  return {runs.begin(), runs.end()};
}

}  // namespace earmark
