#include "training/example_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/locate.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "training/notes.hpp"

namespace earmark::training {
namespace {

namespace fs = std::filesystem;
using Column = std::optional<std::size_t>;
using Subjects = std::span<const std::string_view>;

// What a column may be about, in order of preference.
constexpr std::string_view works[] = {"work"};
constexpr std::string_view artists[] = {"artist",      "trackartist", "mainartist", "primaryartist",
                                        "albumartist", "performer",   "singer",     "band"};
constexpr std::string_view albums[] = {"album", "song", "recording"};

/// Whether a header is the subject, as `Artist` is, or names it, as `artist_name` and `ArtistID` do.
bool is_about(const std::string& header, std::string_view subject) {
  constexpr std::string_view endings[] = {"", "s", "name", "names", "title", "id", "ids", "mbid", "uri"};
  const auto key = folded(header);
  return key.starts_with(subject) && std::ranges::count(endings, key.substr(subject.size())) > 0;
}

bool is_about_any(const std::string& header, Subjects subjects) {
  return std::ranges::any_of(subjects, [&](auto subject) { return is_about(header, subject); });
}

/// The first column about one of the subjects, unless the labels are about them too.
Column column_about(const Csv& csv, Subjects subjects, Column label) {
  if (label && is_about_any(csv.header[*label], subjects)) return {};
  for (const auto subject : subjects) {
    for (std::size_t column = 0; column < csv.header.size(); ++column) {
      if (is_about(csv.header[column], subject)) return column;
    }
  }
  return {};
}

Column label_column(const Csv& csv, const ExampleOptions& options) {
  if (options.from_tags) return {};
  if (!options.label.empty()) return csv.required_column(options.label);
  if (const auto named = csv.column("label")) return named;
  std::vector<std::string> others;
  for (const auto& name : csv.header) {
    const auto key = folded(name);
    if (!name.empty() && key != "path" && key != folded(options.group) && key != folded(options.split))
      others.push_back(name);
  }
  if (others.size() == 1) return csv.column(others[0]);
  if (!options.need_labels) return {};
  if (others.empty()) throw Error("it has no column of labels");
  throw Error(fmt::format("choose the label column: {}", fmt::join(others, ", ")));
}

/// Nothing leaves the groups to the files' artist tags.
Column group_column(const Csv& csv, const ExampleOptions& options, Column label) {
  if (options.group == "none") return {};
  if (folded(options.group) == "artist") return column_about(csv, artists, {});
  if (!options.group.empty()) return csv.required_column(options.group);
  if (const auto work = column_about(csv, works, label)) return work;
  return column_about(csv, artists, label);
}

std::string what_groups(const Csv& csv, Column group, Column label) {
  if (group) return is_about_any(csv.header[*group], artists) ? "artist" : folded(csv.header[*group]);
  const bool labels_are_artists = label && is_about_any(csv.header[*label], artists);
  return labels_are_artists ? "" : "artist";
}

std::string split_in(const Csv::Row& row, std::size_t column) {
  const auto key = folded(row.cells[column]);
  if (key.empty()) return "";
  if (key.starts_with("train")) return "train";
  if (key.starts_with("val")) return "valid";
  if (key.starts_with("test")) return "test";
  throw Error(fmt::format("row {}: the split \"{}\" is not train, valid, test or blank", row.number,
                          row.cells[column]));
}

Examples examples_in(const Csv& csv, const fs::path& folder, const ExampleOptions& options) {
  const auto path = csv.required_column("path");
  const Column label = label_column(csv, options);
  const Column group = group_column(csv, options, label);
  const Column album = column_about(csv, albums, label);
  const Column side = options.split.empty() ? Column() : csv.required_column(options.split);

  Examples examples{.grouped_by = what_groups(csv, group, label)};
  std::vector<std::string> pathless_rows;
  for (const auto& row : csv.rows) {
    const std::string_view labels = label ? std::string_view(row.cells[*label]) : "";
    if (row.cells[path].empty()) {
      if (!labels.empty()) pathless_rows.push_back(std::to_string(row.number));
      continue;
    }
    Example example{.path = locate(folder, row.cells[path]), .labels = split(labels, ';')};
    if (std::error_code ignored;
        !is_utf8(labels) || (!is_utf8(row.cells[path]) && !fs::exists(example.path, ignored))) {
      throw Error(fmt::format("row {} is not UTF-8 text; save the table as \"CSV UTF-8\"", row.number));
    }
    if (group) example.group = row.cells[*group];
    if (album) example.album = row.cells[*album];
    if (side) example.split = split_in(row, *side);
    examples.items.push_back(std::move(example));
  }
  add_note(examples.notes, "Rows left out for having no path", pathless_rows);
  return examples;
}

}  // namespace

Examples read_example_table(const fs::path& file, const ExampleOptions& options) {
  const auto csv = read_csv(file, "path");
  return naming(file, [&] { return examples_in(csv, file.parent_path(), options); });
}

}  // namespace earmark::training
