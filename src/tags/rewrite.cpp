#include "tags/rewrite.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <memory>
#include <set>

#include "tags/draft.hpp"

namespace earmark::tags {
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

class Batch {
 public:
  Batch(std::span<Job> jobs, tbb::task_arena& arena) : jobs_(jobs), arena_(arena), drafts_(jobs.size()) {}

  /// Runs one step for each job that has not failed. A failure ends that job alone.
  template <class Step>
  void each(Step step) {
    arena_.execute([&] {
      tbb::parallel_for(std::size_t{0}, jobs_.size(), [&](std::size_t i) {
        try {
          if (jobs_[i].error.empty()) step(i, jobs_[i], drafts_[i]);
        } catch (const Error& error) {
          jobs_[i].error = error.what();
          drafts_[i].reset();
        }
      });
    });
  }

  std::vector<Record*> drafted() const {
    std::vector<Record*> records;
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      if (drafts_[i]) records.push_back(&jobs_[i].record);
    }
    return records;
  }

 private:
  std::span<Job> jobs_;
  tbb::task_arena& arena_;
  std::vector<std::unique_ptr<Draft>> drafts_;
};

}  // namespace

void rewrite(std::span<Job> jobs, const RewriteSteps& steps, Journal& journal, const WriteOptions& options,
             const Settings& settings) {
  std::vector<fs::path> names;
  for (const auto& job : jobs) names.push_back(job.record.path);
  names = journal.name_drafts(names);
  tbb::task_arena arena(settings.jobs > 0 ? settings.jobs : tbb::task_arena::automatic);

  for (std::size_t done = 0; done < jobs.size();) {
    settings.progress({steps.task, done, jobs.size()});
    const auto part = jobs.subspan(done, batch_length(jobs.subspan(done)));
    Batch batch(part, arena);
    batch.each([&](std::size_t i, Job& job, auto& draft) {
      const Source file(job.record.path);
      const auto edit = steps.edit(done + i, file, read(file));
      if (!edit) return;
      check_replaceable(job.record.path, file, options.split_links);
      draft = std::make_unique<Draft>(names[done + i], file, edit->splices(), options.keep_time);
      edit->verify(draft->content());
    });
    batch.each([](auto, auto&, auto& draft) {
      if (draft) draft->sync();
    });

    const auto records = batch.drafted();
    std::string refusal;
    try {
      if (!records.empty()) steps.ready(records);
    } catch (const Error& error) {
      refusal = error.what();
    }
    batch.each([&](auto, Job& job, auto& draft) {
      if (!draft) return;
      if (!refusal.empty()) throw Error(refusal);
      draft->replace(job.record.path);
      job.written = true;
    });

    std::set<fs::path> folders;
    for (const auto* record : records) folders.insert(record->path.parent_path());
    for (const auto& folder : folders) sync_folder(folder);
    steps.finished(part);
    done += part.size();
  }
  journal.forget_drafts();
}

}  // namespace earmark::tags
