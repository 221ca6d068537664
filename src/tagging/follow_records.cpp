#include "tagging/follow_records.hpp"

#include <algorithm>
#include <map>

#include "base/parallel.hpp"
#include "library/file.hpp"
#include "os/folders.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;

std::int64_t key_of(const Record& record) {
  return record.recording != 0 ? record.recording : record.fingerprint;
}

/// Where the files of the runs that are not yet undone were left.
class Claims {
 public:
  Claims(Journal& journal, std::span<const Job> jobs) {
    std::set<std::int64_t> own;
    for (const auto& job : jobs) own.insert(job.record.id);
    for (const auto& record : journal.open_records()) {
      paths_[key_of(record)].insert(record.path);
      if (own.contains(record.id)) continue;
      others_paths_.emplace(key_of(record), record.path);
      others_file_ids_.insert(record.marks.file_id);
    }
  }

  /// Whether a run left a file with this key somewhere, but not here.
  bool belongs_elsewhere(std::int64_t key, const std::string& path) const {
    return paths_.contains(key) && !paths_.at(key).contains(path);
  }

  /// Whether the file is one that is not among the jobs.
  bool is_anothers(std::int64_t key, const Candidate& file) const {
    return others_paths_.contains({key, file.path.native()}) || others_file_ids_.contains(file.marks.file_id);
  }

 private:
  std::map<std::int64_t, std::set<std::string>> paths_;
  std::set<std::pair<std::int64_t, std::string>> others_paths_;
  std::set<std::int64_t> others_file_ids_;
};

void follow_with(Search search, std::span<Job* const> jobs, const Claims& claims, const Settings& settings) {
  std::vector<Sought> sought;
  for (const auto* job : jobs) {
    sought.push_back({.path = job->record.path, .key = key_of(job->record), .marks = job->record.marks});
  }
  search.fits = [&](std::size_t i, const Candidate& file) {
    return std::ranges::any_of(jobs[i]->record.changes, [&](const FieldChange& change) {
      return !change.after.empty() && change.after != change.before &&
             file.tags.values(change.field) == change.after;
    });
  };
  search.is_another = [&](std::size_t i, const Candidate& file) {
    return claims.is_anothers(sought[i].key, file);
  };
  search.are_alike = [&](std::size_t one, std::size_t other) {
    return std::ranges::equal(jobs[one]->record.changes, jobs[other]->record.changes,
                              [](const FieldChange& a, const FieldChange& b) {
                                return a.field == b.field && a.before == b.before;
                              });
  };
  const auto found = follow(sought, search, settings);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i]->record.path = found[i].path;
    jobs[i]->error = found[i].problem;
  }
}

/// A record of format 1 knows its file only by the bytes that the run left. A file with other bytes at its
/// path is taken for it, edited since, unless a run left those bytes elsewhere.
void follow_by_bytes(std::span<Job* const> jobs, const Claims& claims, const Settings& settings) {
  std::vector<Job*> moved(jobs.size());
  parallel_with_progress(jobs.size(), "Finding files", settings, [&](std::size_t i) {
    const auto& path = jobs[i]->record.path;
    const auto now = library::fingerprint_if_readable(path);
    if (!now || claims.belongs_elsewhere(*now, path)) moved[i] = jobs[i];
  });
  std::erase(moved, nullptr);
  if (moved.empty()) return;

  const auto paths = library_paths(settings);
  std::vector<std::optional<std::int64_t>> fingerprints(paths.size());
  parallel_with_progress(paths.size(), "Finding files", settings, [&](std::size_t i) {
    fingerprints[i] = library::fingerprint_if_readable(paths[i]);
  });
  std::map<std::int64_t, std::vector<std::string>> places;
  std::set<std::string> out_of_reach;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (fingerprints[i]) {
      places[*fingerprints[i]].push_back(paths[i]);
    } else {
      out_of_reach.insert(paths[i]);
    }
  }
  for (const auto* job : moved) {
    if (out_of_reach.contains(job->record.path)) places[job->record.fingerprint].push_back(job->record.path);
  }
  follow_with(
      {.key_of = [](const fs::path& path, const tagfile::Source&) { return library::fingerprint(path); },
       .places_of = [&](std::int64_t key) { return places[key]; }},
      moved, claims, settings);
}

}  // namespace

void follow_records(std::span<Job> jobs, Journal& journal, const Settings& settings) {
  const Claims claims(journal, jobs);
  std::vector<Job*> by_recording;
  std::vector<Job*> by_bytes;
  for (auto& job : jobs) (job.record.recording != 0 ? by_recording : by_bytes).push_back(&job);
  follow_with(search_by_recording(settings), by_recording, claims, settings);
  follow_by_bytes(by_bytes, claims, settings);
  for (auto& job : jobs) job.record.path = os::real_path(job.record.path);  // a link may have taken its place
}

}  // namespace earmark::tagging
