#include "tagging/change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"

namespace earmark::tagging {
namespace {

bool has(const Values& values, const std::string& value) { return std::ranges::count(values, value) > 0; }

}  // namespace

std::optional<Edit> edit_for(FileChange& change, const Source& file, Tags tags) {
  std::erase_if(change.fields, [&](const Change& one) { return tags.values(one.field) == one.after; });
  auto changes = change.fields;
  for (const auto& [field, before, after] : change.fields) {
    if (tags.values(field) != before) {
      change.message = fmt::format("left alone, as its {} has changed since the plan was made", field);
      changes.clear();
      break;
    }
    auto own = after;
    for (const auto& given : tags.given_values(field)) std::erase(own, given);
    changes.push_back({provenance_of(field), tags.values(provenance_of(field)), own});
  }
  if (!changes.empty()) return Edit(file, std::move(tags), std::move(changes));
  change.fields.clear();
  return {};
}

std::vector<Change> reversed(std::span<const Change> changes, const Tags& tags, FileChange& result) {
  std::vector<Change> back;
  Values edited;
  for (const auto& [field, before, after] : changes) {
    const auto note = std::ranges::find(changes, provenance_of(field), &Change::field);
    if (note == changes.end()) continue;  // it is such a note itself
    const auto now = tags.values(field);
    const bool noted = tags.values(note->field) == note->after;
    if (now == after && noted) {
      back.push_back(result.fields.emplace_back(Change{field, after, before}));
    } else {
      if (now != before) edited.push_back(field);
      // The note stays for as long as the field holds a value that this run added.
      const auto lingers = [&](const auto& value) { return has(now, value) && !has(note->before, value); };
      if (!noted || note->after == note->before || std::ranges::any_of(note->after, lingers)) continue;
    }
    back.push_back({note->field, note->after, note->before});
  }
  if (!edited.empty())
    result.message = fmt::format("{} edited since, and left alone", joined(edited, " and "));
  return back;
}

bool has_cue_sheet(const Source& file, const Tags& tags) {
  const auto sheet = joined(tags.values("CUESHEET"));
  bool divided = sheet.find("INDEX 01") != sheet.rfind("INDEX 01");
  if (!divided && container_of(file) == Container::flac)
    failure_of([&] { divided = flac_layout(file).has_cue_sheet; });
  return divided;
}

void for_each_file(Plan& plan, std::string_view task, const Settings& settings,
                   const std::function<void(std::size_t)>& work) {
  parallel_with_progress(plan.size(), task, settings, [&](std::size_t i) {
    if (const auto failure = failure_of([&] { work(i); })) plan[i] = {plan[i].path, {}, *failure, true};
  });
}

}  // namespace earmark::tagging
