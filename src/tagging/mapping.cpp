#include "tagging/mapping.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earmark/examples.hpp"
#include "os/files.hpp"
#include "word/saying.hpp"

namespace earmark::tagging {

Mapping::Mapping(const std::filesystem::path& file) : file_(file) {
  if (file.empty()) return;
  const auto csv = read_csv(file, "from");
  naming(file, [&] {
    const auto from = csv.required_column("from");
    const auto to = csv.required_column("to");
    for (const auto& row : csv.rows) {
      const Rule rule{.row = row.number, .from = row.cells[from], .to = labels_in(row, to)};
      if (rule.from.empty()) throw Error(fmt::format("row {} has no label under \"from\"", row.number));
      const auto& first = rules_.emplace(label_key(rule.from), rule).first->second;
      if (first.to != rule.to) {
        throw Error(fmt::format("row {} gives \"{}\" a second meaning", row.number, rule.from));
      }
    }
  });
}

bool Mapping::names(const std::string& label) const {
  return !rules_.empty() && rules_.contains(label_key(label));
}

Values Mapping::apply(const Values& labels) const {
  Values mapped;
  for (const auto& label : labels) {
    mapped.push_back(names(label) ? tagfile::joined(rules_.at(label_key(label)).to) : label);
  }
  return tagfile::split_values(mapped);
}

void Mapping::check(const std::vector<Model>& models) const {
  auto strangers = rules_;
  for (const auto& model : models) {
    for (const auto& label : model.labels()) strangers.erase(label_key(label));
  }
  if (strangers.empty()) return;
  const auto& rule = strangers.begin()->second;
  throw Error(fmt::format("{}: row {}: no model has the label \"{}\"", file_.native(), rule.row, rule.from));
}

Values labels_in(const Csv::Row& row, std::size_t column, const Values& known) {
  auto labels = tagfile::split_values({&row.cells[column], 1});
  for (auto& label : labels) {
    if (std::ranges::count(known, label) > 0) continue;
    label = naming(fmt::format("row {}", row.number), [&] { return word::as_label(label); });
  }
  return labels;
}

}  // namespace earmark::tagging
