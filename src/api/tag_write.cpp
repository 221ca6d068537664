#include "earmark/tag.hpp"
#include "tags/change.hpp"
#include "tags/draft.hpp"
#include "tags/rewrite.hpp"

namespace earmark {

Plan preview_tags(Plan plan, const WriteOptions& options, const Settings& settings) {
  tags::for_each_file(plan, "Checking", settings, [&](std::size_t i) {
    auto& change = plan[i];
    if (change.fields.empty()) return;
    const auto path = tags::real_path(change.path);
    const tags::Source file(path);
    const auto refusal = failure_of([&] {
      if (tags::edit_for(change, file, tags::read(file)))
        tags::check_replaceable(path, file, options.split_links);
    });
    if (refusal) change.message = "cannot be written: " + *refusal;
    if (tags::container_of(file) == tags::Container::unknown)
      change.fields.clear();  // its tags are unknown too
  });
  return plan;
}

TagResult write_tags(Plan plan, const WriteOptions& options, const Settings& settings) {
  std::vector<FileChange*> changes;
  std::vector<tags::Job> jobs;
  for (auto& change : plan) {
    if (change.fields.empty()) continue;
    for (auto& one : change.fields)
      one = {tags::label_field(one.field), one.before, tags::split_values(one.after)};
    changes.push_back(&change);
    jobs.push_back({{.path = tags::real_path(change.path)}});
  }

  tags::Journal journal(settings);
  journal.lock(settings.progress);
  std::int64_t run = 0;
  const tags::RewriteSteps steps{
      .task = "Writing tags",
      .edit =
          [&](std::size_t i, const tags::Source& file, tags::Tags found) {
            auto edit = tags::edit_for(*changes[i], file, std::move(found));
            if (edit) jobs[i].record = {0, jobs[i].record.path, edit->changes(), edit->former()};
            return edit;
          },
      .ready = [&](auto records) { journal.add(run, options.keep_time, records); },
      .finished =
          [&](std::span<tags::Job> batch) {
            std::vector<tags::Record*> unwritten;
            for (auto& job : batch) {
              if (job.record.id != 0 && !job.written) unwritten.push_back(&job.record);
            }
            // A record that stays does no harm: undo finds nothing to do.
            if (!unwritten.empty()) failure_of([&] { journal.remove(unwritten); });
            for (auto& job : batch) job.record = {};
          }};
  tags::rewrite(jobs, steps, journal, options, settings);

  bool wrote = false;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!jobs[i].error.empty()) *changes[i] = {changes[i]->path, {}, jobs[i].error, true};
    wrote |= jobs[i].written;
  }
  return {wrote ? run : 0, std::move(plan)};
}

}  // namespace earmark
