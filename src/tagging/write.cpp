#include "earmark/tag.hpp"
#include "tagging/change.hpp"
#include "tagging/draft.hpp"
#include "tagging/rewrite.hpp"

namespace earmark {

Plan preview_tags(Plan plan, const WriteOptions& options, const Settings& settings) {
  tagging::for_each_file(plan, "Checking", settings, [&](std::size_t i) {
    auto& change = plan[i];
    if (change.fields.empty()) return;
    const auto path = tagging::real_path(change.path);
    const tagging::Source file(path);
    const auto refusal = failure_of([&] {
      if (tagging::edit_for(change, file, tagging::read(file)))
        tagging::check_replaceable(path, file, options.split_links);
    });
    if (refusal) change.message = "cannot be written: " + *refusal;
    if (tagging::container_of(file) == tagging::Container::unknown)
      change.fields.clear();  // its tags are unknown too
  });
  return plan;
}

TagResult write_tags(Plan plan, const WriteOptions& options, const Settings& settings) {
  std::vector<FileChange*> changes;
  std::vector<tagging::Job> jobs;
  for (auto& change : plan) {
    if (change.fields.empty()) continue;
    for (auto& one : change.fields)
      one = {tagging::label_field(one.field), one.before, tagging::split_values(one.after)};
    changes.push_back(&change);
    jobs.push_back({{.path = tagging::real_path(change.path)}});
  }

  tagging::Journal journal(settings);
  journal.lock(settings.progress);
  std::int64_t run = 0;
  const tagging::RewriteSteps steps{
      .task = "Writing tags",
      .edit =
          [&](std::size_t i, const tagging::Source& file, tagging::Tags found) {
            auto edit = tagging::edit_for(*changes[i], file, std::move(found));
            if (edit) jobs[i].record = {0, jobs[i].record.path, edit->changes(), edit->former()};
            return edit;
          },
      .ready = [&](auto records) { journal.add(run, options.keep_time, records); },
      .finished =
          [&](std::span<tagging::Job> batch) {
            std::vector<tagging::Record*> unwritten;
            for (auto& job : batch) {
              if (job.record.id != 0 && !job.written) unwritten.push_back(&job.record);
            }
            // A record that stays does no harm: undo finds nothing to do.
            if (!unwritten.empty()) failure_of([&] { journal.remove(unwritten); });
            for (auto& job : batch) job.record = {};
          }};
  tagging::rewrite(jobs, steps, journal, options, settings);

  bool wrote = false;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!jobs[i].error.empty()) *changes[i] = {changes[i]->path, {}, jobs[i].error, true};
    wrote |= jobs[i].written;
  }
  return {wrote ? run : 0, std::move(plan)};
}

}  // namespace earmark
