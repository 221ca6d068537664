#include "tagging/typed.hpp"

#include <algorithm>

#include "os/folders.hpp"
#include "tagfile/read.hpp"
#include "tagfile/recording.hpp"
#include "word/store.hpp"

namespace earmark::tagging {

std::optional<word::Part> part_in(std::string_view field) {
  const auto* found = std::ranges::find(word::parts, field, word::field_of);
  if (found == word::parts.end()) return {};
  return *found;
}

void take_as_typed(FileChange& file, FieldChange& change, const std::vector<std::string>& planned) {
  const auto part = part_in(change.field);
  if (!part) return;
  word::Saying saying{.none = true};
  // What is no tempo or key fails its file when it is written.
  if (!change.after.empty() &&
      failure_of([&] { saying = word::parse(*part, tagfile::joined(change.after)); }))
    return;
  if (std::erase(saying.is_not, word::present_answer) > 0) {
    const auto& meant = planned.empty() ? change.before : planned;
    failure_of([&] { saying = after(saying, word::parse(*part, word::to_text({.is_not = meant}))); });
  }

  if (!saying.settles()) {
    change.after = change.before;
    std::erase_if(change.after, [&](const std::string& value) { return rules_out(saying, *part, value); });
  } else if (*part != word::Part::key || saying.none) {  // a key stays in the notation that was typed
    change.after = saying.is;
  }
  if (!saying.empty()) file.typed[change.field] = to_text(saying);
}

void record_typed(const Plan& plan, const Settings& settings) {
  std::vector<word::Entry> entries;
  for (const auto& file : plan) {
    if (file.typed.empty()) continue;
    auto recording = file.recording;
    // A file that cannot be read is named when its turn comes to be written.
    if (recording == 0 && failure_of([&] { recording = tagfile::recording_of(tagfile::Source(file.path)); }))
      continue;
    for (const auto& [field, text] : file.typed) {
      const auto part = part_in(field);
      if (!part) continue;
      const auto change = std::ranges::find(file.fields, field, &FieldChange::field);
      entries.push_back({.recording = recording,
                         .part = *part,
                         .saying = word::parse(*part, text),
                         .replaces = change != file.fields.end() ? tagfile::joined(change->before) : "",
                         .name = os::real_path(file.path)});
    }
  }
  if (!entries.empty()) word::Store(settings).add(entries);
}

}  // namespace earmark::tagging
