#include "earmark/plan_editing.hpp"

#include <algorithm>

#include "tagfile/tempo_key.hpp"

namespace earmark {
namespace {

using tagfile::Values;

Values only_in(Values values, const Values& others) {
  std::erase_if(values, [&](const auto& value) { return std::ranges::count(others, value) > 0; });
  return values;
}

Values labels_of(const FieldChange& change) {
  auto added = only_in(change.after, change.before);
  if (added.empty() || change.field == tagfile::bpm_field) return {""};
  return added;
}

}  // namespace

bool would_change(const FileChange& file) { return !file.fields.empty() && file.message.empty(); }

std::map<FieldLabel, std::size_t> label_totals(const Plan& preview) {
  std::map<FieldLabel, std::size_t> totals;
  for (const auto& file : preview) {
    if (!would_change(file)) continue;
    for (const auto& change : file.fields) {
      for (const auto& label : labels_of(change)) ++totals[{.field = change.field, .label = label}];
    }
  }
  return totals;
}

FileChange without_labels(FileChange file, const std::set<FieldLabel>& labels) {
  for (auto& change : file.fields) {
    const auto is_wanted = [&](const std::string& label) {
      return !labels.contains({.field = change.field, .label = label});
    };
    auto unwanted = labels_of(change);
    std::erase_if(unwanted, is_wanted);
    if (unwanted.empty()) continue;
    const bool only_adds = !unwanted[0].empty() && only_in(change.before, change.after).empty();
    change.after = only_adds ? only_in(change.after, unwanted) : change.before;
  }
  std::erase_if(file.fields, [](const FieldChange& change) { return change.after == change.before; });
  return file;
}

}  // namespace earmark
