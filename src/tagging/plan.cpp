#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <set>

#include "base/csv_output.hpp"
#include "base/locate.hpp"
#include "earmark/tag.hpp"
#include "earmark/text.hpp"
#include "library/library.hpp"
#include "os/folders.hpp"
#include "tagfile/source.hpp"
#include "tagging/follow.hpp"
#include "tagging/mapping.hpp"
#include "tagging/measures.hpp"
#include "tagging/targets.hpp"
#include "tagging/typed.hpp"
#include "word/recording_cell.hpp"

/// A plan as a CSV. docs/tags.md describes the columns.
namespace earmark {
namespace {

namespace fs = std::filesystem;
using tagfile::joined;
using tagfile::Values;

/// Under `new`, this empties the field, since a blank skips the row.
constexpr std::string_view no_values = "(none)";

constexpr CsvKind plan_csv{.name = "a CSV plan", .header = "path,field,old,new", .columns = {"path", "new"}};

/// In words, each choice that bears on the labels and is not the default.
Values choices_in(const TagOptions& options, const Settings& settings) {
  auto choices = tagging::extra_choices(options);
  if (options.mode == TagMode::append) choices.emplace_back("append");
  if (options.mode == TagMode::replace) choices.emplace_back("replace");
  if (options.by_album) choices.emplace_back("by album");
  if (options.all_moods) choices.emplace_back("all moods");
  if (options.clean) choices.emplace_back("clean");
  if (options.refresh) choices.emplace_back("refresh");
  if (options.min_score) choices.push_back(fmt::format("min score {}", *options.min_score));
  if (settings.whole) choices.emplace_back("whole");
  if (settings.rescan) choices.emplace_back("rescan");
  for (const auto& model : options.models) choices.push_back("model " + printable(model.name()));
  for (const auto& [model, field] : options.fields) {
    choices.push_back(fmt::format("field {}={}", printable(model), tagfile::label_field(field)));
  }
  if (!options.mapping.empty()) {
    const auto text =
        naming(options.mapping, [&] { return read_file(options.mapping, tagfile::largest_tag); });
    choices.push_back(fmt::format("map {:08x}", XXH32(text.data(), text.size(), 0)));
  }
  return tagfile::split_values(choices);
}

/// The columns of a plan. One that a person or an earlier Earmark made has only the first four.
struct Columns {
  explicit Columns(const Csv& csv)
      : path(csv.required_column("path")),
        field(csv.required_column("field")),
        before(csv.required_column("old")),
        after(csv.required_column("new")),
        suggested(csv.column("suggested")),
        recording(csv.column("recording")),
        options(csv.column("options")),
        planned(csv.column("planned")) {}

  std::size_t path, field, before, after;
  std::optional<std::size_t> suggested, recording, options, planned;
};

Values values_in(const Csv::Row& row, std::optional<std::size_t> column) {
  return column ? tagfile::split_values({&row.cells[*column], 1}) : Values();
}

void check_choices(const Csv& csv, const Columns& columns, TagOptions options, const Settings& settings) {
  if (csv.rows.empty()) return;
  if (!columns.suggested) {  // then these serve recall_suggestions
    options.models.clear();
    options.fields.clear();
  }
  for (const auto& choice : choices_in(options, settings)) {
    const auto has_it = [&](const Csv::Row& row) {
      return std::ranges::count(values_in(row, columns.options), choice) > 0;
    };
    if (std::ranges::none_of(csv.rows, has_it)) {
      throw Error(fmt::format(
          "this plan was made without the option \"{}\", and its labels are settled; leave that out, or make "
          "a new plan",
          choice));
    }
  }
}

/// The part of a plan that was asked for.
class Scope {
 public:
  Scope(const std::vector<fs::path>& paths, const Settings& settings) : settings_(settings) {
    for (const auto& path : paths) named_.insert(os::real_path(path) / "");
  }

  bool contains(fs::path path) const {
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (is_excluded(path)) return false;
      if (named_.contains(path / "")) return true;
    }
    return named_.empty() || named_.contains(path);
  }

 private:
  /// By a pattern. A plan may name what a walk would pass over as clutter.
  bool is_excluded(const fs::path& path) const { return library::is_excluded(path, settings_); }

  const Settings& settings_;
  std::set<std::string> named_;  ///< each ends with a slash, even if it is a file
};

Plan changes_in(const Csv& csv, const Columns& columns, const fs::path& folder, const Scope& scope,
                const TagOptions& options) {
  Plan plan;
  std::map<std::string, std::size_t> places;  // in the plan, by path
  for (const auto& row : csv.rows) {
    const auto in_row = [&](auto work) { return naming(fmt::format("row {}", row.number), work); };
    const auto before = values_in(row, columns.before);
    const auto planned = values_in(row, columns.planned);
    auto known = before;
    known.insert(known.end(), planned.begin(), planned.end());
    auto after = tagging::labels_in(row, columns.after, known);
    const bool is_edited = columns.planned && after != planned;
    if (after.empty() || (after == before && !is_edited)) continue;
    if (after.size() == 1 && after[0] == no_values) after.clear();
    if (row.cells[columns.path].empty()) throw Error(fmt::format("row {} has no path", row.number));
    const auto field = in_row([&] { return tagfile::label_field(row.cells[columns.field]); });
    const auto path = os::real_path(locate(folder, row.cells[columns.path]));
    if (!scope.contains(path) || !tagging::is_wanted(field, options)) continue;

    const auto [place, is_new] = places.emplace(path, plan.size());
    if (is_new) plan.push_back({.path = path});
    auto& file = plan[place->second];
    if (columns.recording && file.recording == 0) {
      file.recording = in_row([&] { return word::recording_in(row.cells[*columns.recording]); });
    }
    FieldChange change{.field = field, .before = before, .after = after};
    if (is_edited) tagging::take_as_typed(file, change, planned);
    const auto twin = std::ranges::find(file.fields, field, &FieldChange::field);
    if (twin == file.fields.end()) {
      file.fields.push_back(change);
      file.suggested[field] = values_in(row, columns.suggested);
    } else if (twin->before != before || twin->after != change.after) {
      throw Error(
          fmt::format("row {} gives a second {} for {}; put several values in one cell, with ; between them",
                      row.number, field, path.native()));
    }
  }
  return plan;
}

/// For a plan that does not say which labels were the models': asks them again. Files that the library does
/// not know were never heard, so their labels are the person's.
void recall_suggestions(Plan& plan, const TagOptions& options, const Settings& settings) {
  const auto known = tagging::library_paths(settings);
  const std::set<std::string> heard(known.begin(), known.end());
  std::map<fs::path, FileChange*> files;
  std::vector<fs::path> paths;
  for (auto& file : plan) {
    if (!heard.contains(file.path)) continue;
    files[file.path] = &file;
    paths.push_back(file.path);
  }
  if (paths.empty()) return;
  const bool has_own_moods = std::ranges::count(options.models, "mood", &Model::name) > 0;
  TagOptions again{.models = options.models, .fields = options.fields, .all_moods = !has_own_moods};
  // The models may have been rebuilt since, so a fair guess counts too.
  constexpr float fair_guess = 0.25;
  again.min_score = fair_guess;
  for (auto& file : plan_tags(paths, again, settings)) {
    if (files.contains(file.path)) files[file.path]->suggested = std::move(file.suggested);
  }
}

/// For a plan that does not say what was planned: a change was typed if it has a value that no model gave. A
/// built-in label may be the guess of an earlier model, so it never counts.
void find_typed(Plan& plan) {
  const auto is_built_in = [](const std::string& value) {
    return word::has_label(Model::built_in("genre").labels(), value) ||
           word::has_label(Model::built_in("mood").labels(), value);
  };
  for (auto& file : plan) {
    for (auto& change : file.fields) {
      const auto& suggested = file.suggested[change.field];
      const auto is_new = [&](const std::string& value) {
        return !word::has_label(suggested, value) && !word::has_label(change.before, value) &&
               !is_built_in(value);
      };
      if (change.after.empty() || std::ranges::any_of(change.after, is_new))
        tagging::take_as_typed(file, change, suggested);
    }
  }
}

}  // namespace

void check_plan_file(const fs::path& file) { check_csv_output(file, plan_csv); }

fs::path save_plan(const Plan& plan, const fs::path& file, const TagOptions& options,
                   const Settings& settings) {
  const auto choices = joined(choices_in(options, settings));
  auto text = csv_row(Values{"path", "field", "old", "new", "suggested", "recording", "options", "planned"});
  for (const auto& change : plan) {
    for (const auto& [field, before, after] : change.fields) {
      const auto suggested = change.suggested.contains(field) ? joined(change.suggested.at(field)) : "";
      const auto planned = after.empty() ? std::string(no_values) : joined(after);
      text += csv_row(Values{os::real_path(change.path), field, joined(before), planned, suggested,
                             word::recording_cell(change.recording), choices, planned});
    }
  }
  return save_csv(file, plan_csv, std::move(text));
}

Plan load_plan(const fs::path& file, const std::vector<fs::path>& paths, const TagOptions& options,
               const Settings& settings) {
  const auto csv = read_csv(file, "path");
  const auto columns = naming(file, [&] { return Columns(csv); });
  auto plan = naming(file, [&] {
    check_choices(csv, columns, options, settings);
    return changes_in(csv, columns, file.parent_path(), Scope(paths, settings), options);
  });
  if (!columns.suggested) recall_suggestions(plan, options, settings);
  if (!columns.planned) find_typed(plan);
  return plan;
}

}  // namespace earmark
