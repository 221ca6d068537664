#include <algorithm>

#include "base/parallel.hpp"
#include "earmark/tag.hpp"
#include "os/folders.hpp"
#include "os/replacing.hpp"
#include "tagfile/recording.hpp"
#include "tagging/change.hpp"
#include "tagging/draft.hpp"
#include "tagging/measures.hpp"
#include "tagging/rewrite.hpp"
#include "tagging/typed.hpp"

/// Carrying out a plan, and its preview, which makes the same checks.
namespace earmark {
namespace {

namespace fs = std::filesystem;
using tagging::Sighting;

bool same_changes(const FileChange& one, const FileChange& other) {
  return std::ranges::equal(one.fields, other.fields, [](const FieldChange& a, const FieldChange& b) {
    return a.field == b.field && a.before == b.before && a.after == b.after;
  });
}

/// Points each change at the file that now holds its recording. One that is not found keeps its path.
void follow_recordings(Plan& plan, std::span<Sighting> files, const Settings& settings) {
  std::vector<FileChange*> changes;
  std::vector<tagging::Sought> sought;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (plan[i].fields.empty() || plan[i].recording == 0) continue;
    changes.push_back(&plan[i]);
    sought.push_back({.path = files[i].path,
                      .key = plan[i].recording,
                      .is_known_there = files[i].recording == plan[i].recording});
  }
  auto search = tagging::search_by_recording(settings);
  search.fits = [&](std::size_t i, const tagging::Candidate& file) {
    return std::ranges::all_of(changes[i]->fields, [&](const FieldChange& one) {
      const auto now = file.tags.values(one.field);
      return now == one.before || now == one.after;
    });
  };
  search.are_alike = [&](std::size_t a, std::size_t b) { return same_changes(*changes[a], *changes[b]); };
  const auto found = tagging::follow(sought, search, settings);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i].path != sought[i].path) {
      changes[i]->path = found[i].path;
      files[changes[i] - plan.data()] = {.path = found[i].path};
    }
    std::error_code ignored;
    // A file that is there may have other audio because it is still growing, which is the better thing to
    // say.
    if (!found[i].problem.empty() && !fs::exists(found[i].path, ignored)) {
      tagging::fail(*changes[i], found[i].problem);
    }
  }
}

/// Finds each file that is to change. The others' sightings are empty.
std::vector<Sighting> prepare(Plan& plan, const Settings& settings) {
  std::vector<Sighting> files(plan.size());
  parallel_with_progress(plan.size(), "Finding files", settings, [&](std::size_t i) {
    for (auto& one : plan[i].fields) {
      one.field = tagfile::label_field(one.field);
      one.after = tagfile::split_values(one.after);
    }
    if (plan[i].fields.empty()) return;
    files[i].path = os::real_path(plan[i].path);
    if (plan[i].recording != 0) files[i].stamp = os::Stamp::of(files[i].path);
  });
  tagging::recall_recordings(files, settings);
  follow_recordings(plan, files, settings);
  return files;
}

/// The edit that the file needs, if any. It gives the change the file's recording, if it had none.
std::optional<tagfile::Edit> planned_edit(FileChange& change, const tagfile::Source& file,
                                          std::int64_t recording) {
  if (change.recording != 0 && recording != change.recording) {
    tagging::check_complete(file);
    throw Error(
        "it no longer holds the audio that the labels are for; if that has moved, scan its new folder");
  }
  change.recording = recording;
  tagging::suit_changes(change, tagfile::container_of(file));
  auto edit = tagging::edit_for(change, file, tagfile::read(file));
  if (edit) tagging::check_complete(file);
  return edit;
}

/// A preview creates no journal.
std::set<tagging::Version> own_writes(const Settings& settings) {
  std::error_code ignored;
  if (!fs::exists(tagging::Journal::path(settings), ignored)) return {};
  return tagging::Journal(settings).own_writes();
}

}  // namespace

Plan preview_tags(Plan plan, const WriteOptions& options, const Settings& settings) {
  const auto files = prepare(plan, settings);
  std::vector<std::string_view> paths;
  for (const auto& file : files) paths.emplace_back(file.path);
  const tagging::Settling settling(paths, own_writes(settings), settings);
  tagging::OpenFiles open_files;

  tagging::for_each_file(plan, "Checking", settings, [&](std::size_t i) {
    auto& change = plan[i];
    if (change.fields.empty()) return;
    const fs::path path = paths[i];
    const tagging::WatchedFile watched(path);
    const auto& file = watched.source();
    const auto refusal = failure_of([&] {
      watched.check_no_writer(open_files);
      const bool is_known = files[i].recording != 0 && files[i].stamp == file.stamp();
      if (!planned_edit(change, file, is_known ? files[i].recording : tagfile::recording_of(file))) return;
      settling.check_unchanged(i, file);
      tagging::check_replaceable(path, file, options.split_links);
      os::check_permissions_can_be_copied(file.descriptor(), path.parent_path());
    });
    if (refusal) change.message = "cannot be written: " + *refusal;
    if (tagfile::container_of(file) == tagfile::Container::unknown) change.fields.clear();  // as are its tags
  });

  tagging::for_each_file(plan, "Checking", settings, [&](std::size_t i) {
    auto& change = plan[i];
    if (change.fields.empty() || !change.message.empty() || !settling.is_fresh(i)) return;
    settling.wait(i);
    const auto refusal = failure_of([&] { settling.check_unchanged(i, tagfile::Source(paths[i])); });
    if (refusal) change.message = "cannot be written: " + *refusal;
  });
  return plan;
}

TagResult write_tags(Plan plan, const WriteOptions& options, const Settings& settings) {
  tagging::Journal journal(settings);
  journal.lock(settings.progress);
  tagging::record_typed(plan, settings);
  std::vector<FileChange*> changes;
  std::vector<tagging::Job> jobs;
  for (std::size_t i = 0; auto& file : prepare(plan, settings)) {
    auto& change = plan[i++];
    if (change.fields.empty()) continue;
    changes.push_back(&change);
    jobs.push_back({.record = {.path = std::move(file.path)}});
  }

  const auto run = journal.next_run();
  const auto edit_file = [&](std::size_t i, const tagfile::Source& file) {
    auto edit = planned_edit(*changes[i], file, tagfile::recording_of(file));
    if (edit) {
      jobs[i].record.changes = edit->changes();
      jobs[i].record.former = edit->former();
    }
    return edit;
  };
  const auto add_records = [&](std::span<tagging::Record* const> records) {
    journal.add_run(run, options.keep_time);
    for (auto* record : records) journal.add(run, *record);
  };
  const auto drop_records = [&](std::span<tagging::Job> batch) {
    for (auto& job : batch) {
      // A record that stays does no harm: undo finds nothing to do.
      if (job.record.id != 0 && !job.written) failure_of([&] { journal.remove(job.record); });
      job.record = {};
    }
  };
  tagging::rewrite(
      jobs, {.task = "Writing tags", .edit = edit_file, .ready = add_records, .finished = drop_records},
      journal, options, settings);

  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!jobs[i].error.empty()) tagging::fail(*changes[i], jobs[i].error);
  }
  return {.run = std::ranges::any_of(jobs, &tagging::Job::written) ? run : 0, .files = std::move(plan)};
}

}  // namespace earmark
