#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "earmark/output.hpp"
#include "earmark/tag.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "tagging/mapping.hpp"
#include "tagging/rewrite.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

/// Each of `folders` ends with a slash, even if it is a file.
bool lies_within(fs::path path, const std::set<std::string>& folders) {
  while (!folders.contains(path / "") && path.has_relative_path()) path = path.parent_path();
  return folders.contains(path / "");
}

}  // namespace

void check_plan_file(const fs::path& file) {
  // A spreadsheet may have saved a plan with other first bytes.
  const bool is_plan = !failure_of([&] { read_csv(file, "path").required_column("new"); });
  check_output(file, OutputFormat{.name = "a CSV plan",
                                  .extensions = ".csv",
                                  .first_bytes = is_plan ? "" : "path,field,old,new"});
}

fs::path save_plan(const Plan& plan, const fs::path& file) {
  check_plan_file(file);
  auto text = csv_row(tagging::Values{"path", "field", "old", "new"});
  for (const auto& change : plan) {
    for (const auto& [field, before, after] : change.fields) {
      text += csv_row(tagging::Values{tagging::real_path(change.path), field, tagging::joined(before),
                                      tagging::joined(after)});
    }
  }
  // Excel takes a file for UTF-8 only if it has this mark.
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) text.insert(0, "\ufeff");
  auto copy = keep_copy(file, text);
  write_file(file, text);
  return copy;
}

Plan load_plan(const fs::path& file, const std::vector<fs::path>& paths) {
  const auto csv = read_csv(file, "path");
  std::set<std::string> folders;
  for (const auto& path : paths) folders.insert(tagging::real_path(path) / "");

  return naming(file, [&] {
    const auto path_column = csv.required_column("path"), field_column = csv.required_column("field");
    const auto old_column = csv.required_column("old"), new_column = csv.required_column("new");
    Plan plan;
    std::map<std::string, std::size_t> places;
    for (const auto& row : csv.rows) {
      const auto before = tagging::split_values({&row.cells[old_column], 1});
      const auto after = tagging::labels_in(row, new_column, before);
      if (after.empty() || after == before) continue;
      if (row.cells[path_column].empty()) throw Error(fmt::format("row {} has no path", row.number));
      const auto field = naming(fmt::format("row {}", row.number),
                                [&] { return tagging::label_field(row.cells[field_column]); });
      const auto path = tagging::real_path(file.parent_path() / row.cells[path_column]);
      if (!folders.empty() && !lies_within(path, folders)) continue;

      const auto [place, is_new] = places.emplace(path, plan.size());
      if (is_new) plan.push_back({path});
      auto& fields = plan[place->second].fields;
      const auto twin = std::ranges::find(fields, field, &FieldChange::field);
      if (twin == fields.end()) {
        fields.push_back({field, before, after});
      } else if (twin->before != before || twin->after != after) {
        throw Error(fmt::format(
            "row {} gives a second {} for {}; put several values in one cell, with ; between them",
            row.number, field, path.native()));
      }
    }
    return plan;
  });
}

}  // namespace earmark
