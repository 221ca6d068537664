#include <fmt/format.h>

#include <algorithm>

#include "earmark/tag.hpp"
#include "tagging/change.hpp"
#include "tagging/moves.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

/// Whether trying again could help. A file that has left its folder is gone, but if no file was found at all
/// and their folders are missing too, a drive may be unplugged.
bool is_unfinished(const Plan& files) {
  std::error_code ignored;
  const auto is_gone = [&](const fs::path& path) {
    return fs::status(path, ignored).type() == fs::file_type::not_found;
  };
  const auto stuck = [&](const FileChange& file) { return file.failed && !is_gone(file.path); };
  const auto away = [&](const FileChange& file) { return is_gone(file.path.parent_path()); };
  return std::ranges::any_of(files, stuck) || (!files.empty() && std::ranges::all_of(files, away));
}

}  // namespace

TagResult undo_tags(std::optional<std::int64_t> number, const WriteOptions& options,
                    const Settings& settings) {
  tagging::Journal journal(settings);
  journal.lock(settings.progress);
  const auto runs = journal.runs();
  const auto run = std::find_if(runs.rbegin(), runs.rend(), [&](const TagRun& one) {
    return number ? one.number == *number : !one.undone;
  });
  if (run == runs.rend() && number) throw Error(fmt::format("there is no run {}", *number));
  if (run == runs.rend()) return {};

  std::vector<tagging::Job> jobs;
  for (auto& record : journal.records_to_undo(run->number)) jobs.push_back({std::move(record)});
  tagging::follow_moves(jobs, journal, settings);
  Plan files;
  for (auto& job : jobs) files.push_back({job.record.path = tagging::real_path(job.record.path)});
  const tagging::RewriteSteps steps{
      .task = "Restoring tags",
      .edit = [&](std::size_t i, const tagging::Source& file,
                  tagging::Tags found) -> std::optional<tagging::Edit> {
        auto changes = tagging::reversed(jobs[i].record.changes, found, files[i]);
        if (changes.empty()) return {};
        return tagging::Edit(file, std::move(found), std::move(changes), &jobs[i].record.former);
      },
      .finished =
          [&](std::span<tagging::Job> batch) {
            std::vector<tagging::Record*> restored;
            for (auto& job : batch) {
              auto& file = files[&job - jobs.data()];
              if (!job.error.empty()) file = {file.path, {}, job.error, true};
              if (file.message.empty()) restored.push_back(&job.record);
            }
            journal.mark_undone(restored);
          }};
  tagging::rewrite(jobs, steps, journal, {options.keep_time || run->keep_time, options.split_links},
                   settings);
  if (!is_unfinished(files)) journal.mark_undone(run->number);
  return {run->number, std::move(files)};
}

std::vector<TagRun> tag_runs(const Settings& settings) { return tagging::Journal(settings).runs(); }

}  // namespace earmark
