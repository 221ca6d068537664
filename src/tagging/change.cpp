#include "tagging/change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "earmark/text.hpp"

namespace earmark::tagging {
namespace {

using tagfile::provenance_of;
using tagfile::Tags;
using tagfile::Values;

bool has(const Values& values, const std::string& value) { return std::ranges::count(values, value) > 0; }

bool has_in_any_spelling(const Values& values, const std::string& value) {
  return has(values, value) || std::ranges::count(values, folded(value), folded) > 0;
}

}  // namespace

std::vector<FieldChange> with_notes(const FileChange& change, const Tags& tags) {
  auto changes = change.fields;
  for (const auto& one : change.fields) {
    const auto found = change.suggested.find(one.field);
    const auto suggested = found == change.suggested.end() ? Values() : found->second;
    const auto given = tags.given_values(one.field);
    FieldChange note{.field = provenance_of(one.field), .before = tags.values(provenance_of(one.field))};
    for (const auto& value : one.after) {
      const bool stays_own = has(one.before, value) && has_in_any_spelling(note.before, value);
      const bool becomes_own = has_in_any_spelling(suggested, value) && !has(given, value);
      if (stays_own || becomes_own) note.after.push_back(value);
    }
    changes.push_back(std::move(note));
  }
  return changes;
}

std::optional<tagfile::Edit> edit_for(FileChange& change, const tagfile::Source& file, const Tags& tags) {
  std::erase_if(change.fields, [&](const FieldChange& one) { return tags.values(one.field) == one.after; });
  const auto edited = std::ranges::find_if(
      change.fields, [&](const FieldChange& one) { return tags.values(one.field) != one.before; });
  if (edited != change.fields.end()) {
    change.message = fmt::format("left alone, as its {} has changed since the plan was made", edited->field);
    change.fields.clear();
  }
  if (change.fields.empty()) return {};
  auto changes = with_notes(change, tags);
  return tagfile::Edit(file, std::move(changes));
}

std::vector<FieldChange> reversed(std::span<const FieldChange> changes, const Tags& tags,
                                  FileChange& result) {
  std::vector<FieldChange> back;
  Values edited;
  for (const auto& change : changes) {
    const auto note = std::ranges::find(changes, provenance_of(change.field), &FieldChange::field);
    if (note == changes.end()) continue;  // it is such a note itself
    const FieldChange field_back{.field = change.field, .before = change.after, .after = change.before};
    const FieldChange note_back{.field = note->field, .before = note->after, .after = note->before};
    const auto now = tags.values(change.field);
    const bool note_is_intact = tags.values(note->field) == note->after;
    if (now == change.after && note_is_intact) {
      result.fields.push_back(field_back);
      back.push_back(field_back);
      back.push_back(note_back);
      continue;
    }
    if (now != change.before) edited.push_back(change.field);
    // The note stays for as long as the field holds a value that this run added.
    const auto lingers = [&](const auto& value) { return has(now, value) && !has(note->before, value); };
    if (note_is_intact && note->after != note->before && std::ranges::none_of(note->after, lingers)) {
      back.push_back(note_back);
    }
  }
  if (!edited.empty()) {
    result.message = fmt::format("{} edited since, and left alone", tagfile::joined(edited, " and "));
  }
  return back;
}

void fail(FileChange& file, std::string cause) {
  file = {.path = file.path, .message = std::move(cause), .failed = true};
}

void for_each_file(Plan& plan, std::string_view task, const Settings& settings,
                   const std::function<void(std::size_t)>& work) {
  parallel_with_progress(plan.size(), task, settings, [&](std::size_t i) {
    if (const auto failure = failure_of([&] { work(i); })) fail(plan[i], *failure);
  });
}

}  // namespace earmark::tagging
