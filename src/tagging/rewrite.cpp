#include "tagging/rewrite.hpp"

#include <future>
#include <map>
#include <memory>

#include "base/parallel.hpp"
#include "library/library.hpp"
#include "os/replacing.hpp"
#include "tagfile/recording.hpp"
#include "tagfile/tempo_key.hpp"
#include "tagging/draft.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;

/// A batch shares its waits for the disk. Its files and their drafts are all open at once.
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

std::vector<std::string_view> paths_of(std::span<const Job> jobs) {
  std::vector<std::string_view> paths;
  for (const auto& job : jobs) paths.emplace_back(job.record.path);
  return paths;
}

/// A job of the current batch.
struct Task {
  std::size_t index = 0;  ///< among all jobs
  std::unique_ptr<WatchedFile> original;
  std::unique_ptr<Draft> draft;
  Replacement replacement;
  os::Stamp stamp_before;
  library::Retagged tags;

  void close() {
    draft.reset();
    original.reset();
  }
};

class Rewriter {
 public:
  Rewriter(std::span<Job> jobs, const RewriteSteps& steps, Journal& journal, const WriteOptions& options,
           const Settings& settings)
      : jobs_(jobs),
        steps_(steps),
        journal_(journal),
        options_(options),
        settings_(settings),
        settling_(paths_of(jobs), journal.own_writes(), settings),
        draft_names_(journal.name_drafts(paths_of(jobs))) {
    failure_of([&] { library_.emplace(settings); });  // without it, the files are merely analysed again
  }

  void run_batch(std::size_t first, std::size_t count) {
    tasks_ = std::vector<Task>(count);
    for (std::size_t i = 0; i < count; ++i) tasks_[i].index = first + i;

    OpenFiles open_before;
    each_task([&](Task& task) { make_draft(task, open_before); });
    sync_drafts();
    for (const auto& task : tasks_) {
      if (task.draft) settling_.wait(task.index);
    }
    const auto refusal = failure_of([&] { record_drafts(); });
    OpenFiles open_now;
    each_task([&](Task& task) {
      if (!task.draft) return;
      if (refusal) throw Error(*refusal);
      auto& job = jobs_[task.index];
      task.draft->replace(job.record.path, [&] { task.original->check_no_writer(open_now); });
      job.written = true;
      task.close();
    });
    finish_written();
    steps_.finished(jobs_.subspan(first, count));
  }

 private:
  /// Runs a step on several threads. An Error from it ends that job alone.
  void each_task(const std::function<void(Task&)>& step) {
    // With no reports of progress, nothing cancels a batch halfway.
    parallel_with_progress(tasks_.size(), "", {.jobs = settings_.jobs}, [&](std::size_t i) {
      const auto failure = failure_of([&] { step(tasks_[i]); });
      if (!failure) return;
      jobs_[tasks_[i].index].error = *failure;
      tasks_[i].close();
    });
  }

  void make_draft(Task& task, OpenFiles& open_files) {
    auto& job = jobs_[task.index];
    if (!job.error.empty()) return;
    auto original = std::make_unique<WatchedFile>(job.record.path);
    const auto& file = original->source();
    original->check_no_writer(open_files);
    const auto edit = steps_.edit(task.index, file);
    if (!edit) return;
    settling_.check_unchanged(task.index, file);
    check_replaceable(job.record.path, file, options_.split_links);

    task.draft = std::make_unique<Draft>(draft_names_[task.index], file, edit->splices(), options_.keep_time);
    const auto& content = task.draft->content();
    const auto tags = edit->verify(content);
    job.record.marks = Marks::of(content, tags);
    job.record.recording = tagfile::recording_of(content);  // a file with no audio is known by all its bytes
    task.replacement = {.old_file_id = os::file_id(file.descriptor()),
                        .new_file_id = job.record.marks.file_id,
                        .version = Version::of(content.stamp())};
    task.stamp_before = task.draft->original_stamp();
    const auto measures = tagfile::tempo_and_key_in(tags);
    task.tags = {.genre = tagfile::joined(tags.values("GENRE")), .bpm = measures.bpm, .key = measures.key};
    task.original = std::move(original);
  }

  /// Each waits on a thread of its own, since a disk serves all the syncs that are waiting with one flush.
  void sync_drafts() {
    std::map<const Task*, std::future<void>> syncs;
    for (const auto& task : tasks_) {
      if (task.draft) syncs[&task] = std::async(os::sync, task.draft->content().descriptor());
    }
    each_task([&](Task& task) {
      if (task.draft) syncs.at(&task).get();
    });
  }

  void record_drafts() {
    std::vector<Record*> records;
    for (const auto& task : tasks_) {
      if (task.draft) records.push_back(&jobs_[task.index].record);
    }
    if (records.empty()) return;
    journal_.transaction([&] {
      for (const auto& task : tasks_) {
        if (task.draft) journal_.note(task.replacement);
      }
      steps_.ready(records);
    });
  }

  void finish_written() {
    std::map<fs::path, std::future<void>> syncs;  // by folder
    for (const auto& task : tasks_) {
      const auto& job = jobs_[task.index];
      if (!job.written) continue;
      const fs::path path = job.record.path;
      auto& sync = syncs[path.parent_path()];
      if (!sync.valid()) sync = std::async(os::sync_folder, path.parent_path());
      if (!library_) continue;
      failure_of([&] { library_->keep_after_retag(path, task.stamp_before, task.tags); });
    }
    for (auto& [folder, sync] : syncs) sync.get();
  }

  std::span<Job> jobs_;
  const RewriteSteps& steps_;
  Journal& journal_;
  const WriteOptions& options_;
  const Settings& settings_;
  Settling settling_;
  std::vector<std::string> draft_names_;
  std::optional<library::Library> library_;
  std::vector<Task> tasks_;
};

}  // namespace

void rewrite(std::span<Job> jobs, const RewriteSteps& steps, Journal& journal, const WriteOptions& options,
             const Settings& settings) {
  Rewriter rewriter(jobs, steps, journal, options, settings);
  for (std::size_t done = 0; done < jobs.size();) {
    settings.progress({.task = steps.task, .done = done, .total = jobs.size()});
    const auto count = batch_length(jobs.subspan(done));
    rewriter.run_batch(done, count);
    done += count;
  }
  failure_of([&] { journal.forget_drafts(); });  // or else the next run does
}

}  // namespace earmark::tagging
