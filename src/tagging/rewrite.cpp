#include "tagging/rewrite.hpp"

#include <memory>
#include <set>

#include "base/parallel.hpp"
#include "library/library.hpp"
#include "tagging/draft.hpp"

namespace earmark::tagging {
namespace fs = std::filesystem;
namespace {

/// A batch shares its waits for the disk. Its drafts are all there at once, and each holds a descriptor.
constexpr std::size_t batch_files = 64;
constexpr std::uintmax_t batch_bytes = 128 << 20;

std::size_t batch_length(std::span<const Job> jobs) {
  std::size_t count = 0;
  for (std::uintmax_t bytes = 0; count < std::min(jobs.size(), batch_files) && bytes < batch_bytes; ++count) {
    std::error_code failure;
    const auto size = fs::file_size(jobs[count].record.path, failure);
    bytes += failure ? 0 : size;
  }
  return count;
}

/// A file's next version, and what the library needs to follow it.
struct Next {
  std::unique_ptr<Draft> draft;
  std::string genre;
};

}  // namespace

void rewrite(std::span<Job> jobs, const RewriteSteps& steps, Journal& journal, const WriteOptions& options,
             const Settings& settings) {
  library::Library library(settings);
  std::vector<fs::path> names;
  for (const auto& job : jobs) names.push_back(job.record.path);
  names = journal.name_drafts(names);

  for (std::size_t done = 0; done < jobs.size();) {
    settings.progress({steps.task, done, jobs.size()});
    const auto batch = jobs.subspan(done, batch_length(jobs.subspan(done)));
    std::vector<Next> next(batch.size());
    const auto each = [&](const std::function<void(std::size_t)>& step) {
      // With no reports of progress, nothing cancels a batch halfway.
      parallel_with_progress(batch.size(), "", {.jobs = settings.jobs}, [&](std::size_t i) {
        const auto failure = failure_of([&] { step(i); });
        if (failure) batch[i].error = *failure, next[i].draft.reset();
      });
    };

    each([&](std::size_t i) {
      if (!batch[i].error.empty()) return;
      const auto& path = batch[i].record.path;
      const Source file(path);
      const auto edit = steps.edit(done + i, file, read(file));
      if (!edit) return;
      check_replaceable(path, file, options.split_links);
      next[i].draft = std::make_unique<Draft>(names[done + i], file, edit->splices(), options.keep_time);
      next[i].genre = joined(edit->verify(next[i].draft->content()).values("GENRE"));
      batch[i].record.fingerprint = library::fingerprint(names[done + i]);
    });
    each([&](std::size_t i) {
      if (next[i].draft) next[i].draft->sync();
    });

    std::vector<Record*> records;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (next[i].draft) records.push_back(&batch[i].record);
    }
    const auto refusal = failure_of([&] { steps.ready(records); });
    each([&](std::size_t i) {
      if (!next[i].draft) return;
      if (refusal) throw Error(*refusal);
      next[i].draft->replace(batch[i].record.path);
      batch[i].written = true;
    });

    std::set<fs::path> folders;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!batch[i].written) continue;
      const auto& path = batch[i].record.path;
      if (folders.insert(path.parent_path()).second) sync_folder(path.parent_path());
      // If this fails, the file is merely analysed again.
      failure_of([&] {
        library.keep_after_retag(path, next[i].draft->original_stamp(), batch[i].record.fingerprint,
                                 next[i].genre);
      });
    }
    steps.finished(batch);
    done += batch.size();
  }
  failure_of([&] { journal.forget_drafts(); });  // or else the next run does
}

fs::path real_path(const fs::path& path) {
  std::error_code failure;
  auto real = fs::weakly_canonical(fs::absolute(path), failure);
  return failure ? path : real;
}

}  // namespace earmark::tagging
