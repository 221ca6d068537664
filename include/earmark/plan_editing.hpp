#pragma once

#include <map>
#include <set>
#include <string>

#include "earmark/tag.hpp"

#pragma GCC visibility push(default)

/// Going over a plan of tags before it is written.
namespace earmark {

/// A value that a plan adds to a field. An empty one stands for the field's changes that add no label: a
/// tempo, or only taking values out.
struct FieldLabel {
  std::string field;
  std::string label;

  auto operator<=>(const FieldLabel&) const = default;
};

/// Whether a file of a preview would be changed.
bool would_change(const FileChange& file);

/// How many files would get each label.
std::map<FieldLabel, std::size_t> label_totals(const Plan& preview);

/// The file's changes without these labels. A field that would lose a value to one of them is left as it is.
FileChange without_labels(FileChange file, const std::set<FieldLabel>& labels);

}  // namespace earmark

#pragma GCC visibility pop
