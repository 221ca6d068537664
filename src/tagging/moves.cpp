#include "tagging/moves.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "features/musicnn.hpp"
#include "library/library.hpp"

namespace earmark::tagging {
namespace {

/// Files with the same bytes that have left their paths, and where the library has such files.
struct Search {
  std::vector<Job*> jobs;
  std::vector<std::string> places;
};

/// A file that no run wrote is taken for this one, edited since.
bool has_left(const Record& record, const WrittenPaths& written) {
  std::error_code failure;
  const auto now = library::fingerprint_if_readable(record.path);
  if (!now) return !std::filesystem::exists(record.path, failure) && !failure;
  return *now != record.fingerprint && written.contains(*now) && !written.at(*now).contains(record.path);
}

/// There must be a place for each file and no more, and it must not matter which gets which.
bool is_clear(const Search& search, std::int64_t fingerprint) {
  const auto undone_alike = [&](const Job* job) {
    return std::ranges::equal(job->record.changes, search.jobs[0]->record.changes,
                              [](auto& a, auto& b) { return a.field == b.field && a.before == b.before; });
  };
  return search.places.size() == search.jobs.size() && std::ranges::all_of(search.jobs, undone_alike) &&
         std::ranges::all_of(search.places, [&](auto& path) {
           return library::fingerprint_if_readable(path) == fingerprint;
         });
}

}  // namespace

void follow_moves(std::span<Job> jobs, Journal& journal, const Settings& settings) {
  auto written = journal.written_paths();
  parallel_with_progress(jobs.size(), "Finding files", settings, [&](std::size_t i) {
    if (has_left(jobs[i].record, written))
      jobs[i].error = "it is no longer there; if it has moved, scan its new folder";
  });
  std::map<std::int64_t, Search> searches;
  for (auto& job : jobs) {
    if (job.error.empty()) continue;
    searches[job.record.fingerprint].jobs.push_back(&job);
    written[job.record.fingerprint].erase(job.record.path);
  }
  if (searches.empty()) return;

  // The library keeps the paths of an unplugged drive. They count as places, and so no backup is taken for
  // it.
  library::Library(settings).for_each(features::musicnn, [&](const library::Library::Entry& entry) {
    const auto search = searches.find(entry.fingerprint);
    if (search != searches.end() && !written[entry.fingerprint].contains(std::string(entry.path)))
      search->second.places.emplace_back(entry.path);
  });
  for (const auto& [fingerprint, search] : searches) {
    if (!is_clear(search, fingerprint)) continue;
    for (std::size_t i = 0; i < search.jobs.size(); ++i)
      search.jobs[i]->record.path = search.places[i], search.jobs[i]->error.clear();
  }
}

}  // namespace earmark::tagging
