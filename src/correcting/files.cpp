#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/csv.hpp"
#include "base/csv_output.hpp"
#include "base/locate.hpp"
#include "correcting/parts.hpp"
#include "earmark/text.hpp"
#include "word/recording_cell.hpp"

/// Corrections and lists as CSV files. docs/corrections.md describes the columns.
namespace earmark {
namespace {

namespace fs = std::filesystem;
using correcting::Found;
using correcting::Sayings;
using word::Labels;

constexpr CsvKind corrections_csv{
    .name = "a CSV of corrections", .header = "path,genre,mood,bpm,key,tag", .columns = {"recording", "tag"}};
constexpr CsvKind list_csv{.name = "a CSV list of genres", .header = "from,to", .columns = {"from", "to"}};

/// One row of a CSV of corrections.
struct Row {
  fs::path path;
  word::Recording recording = 0;
  Sayings sayings;
};

/// The rows that say something. One that cannot be understood is a failure.
std::vector<Row> rows_in(const fs::path& file, std::vector<std::string>& failures) {
  const auto csv = read_csv(file, "path");
  const auto column = [&](std::string_view name) { return naming(file, [&] { return csv.column(name); }); };
  const auto path = column("path").value_or(0);
  const auto recording = column("recording");
  std::map<word::Part, std::size_t> columns;
  for (const auto part : word::parts) {
    if (const auto found = column(name_of(part))) columns[part] = *found;
  }
  if (const auto tempo = column("tempo")) columns.emplace(word::Part::bpm, *tempo);
  if (columns.empty()) throw Error(file.native() + ": no column is named genre, mood, bpm or key");

  std::vector<Row> rows;
  for (const auto& line : csv.rows) {
    const auto failure = failure_of([&] {
      Row row{.recording = recording ? word::recording_in(line.cells[*recording]) : 0};
      for (const auto& [part, place] : columns) {
        auto saying = word::parse(part, line.cells[place]);
        if (!saying.empty()) row.sayings[part] = std::move(saying);
      }
      if (row.sayings.empty()) return;
      if (!line.cells[path].empty()) row.path = locate(file.parent_path(), line.cells[path]);
      if (correcting::depth_for(row.sayings) == correcting::Depth::answers)
        row.recording = 0;  // it needs the file
      if (row.path.empty() && row.recording == 0) throw Error("it has no path");
      rows.push_back(std::move(row));
    });
    if (failure) failures.push_back(fmt::format("{}: row {}: {}", file.native(), line.number, *failure));
  }
  return rows;
}

/// The tracks that the rows are about, in their order. `file` is the place of a track's row.
std::vector<Found> tracks_of(const std::vector<Row>& rows, correcting::Finder& finder) {
  std::vector<Found> found;
  std::vector<library::File> files;
  std::vector<std::size_t> row_of_file;
  library::Describer describe;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& row = rows[i];
    if (row.recording != 0) {
      found.push_back({.recording = row.recording,
                       .track = {.path = row.path.empty() ? "" : fs::absolute(row.path)},
                       .file = i});
      continue;
    }
    auto file = describe(row.path);
    if (file.problem.empty() && file.medium == features::Medium::audio) {
      files.push_back(std::move(file));
    } else {
      std::ranges::move(finder.files_at({row.path}), std::back_inserter(files));
    }
    row_of_file.resize(files.size(), i);
  }
  for (auto& one : finder.find_in(files)) {
    one.file = row_of_file[one.file];
    found.push_back(std::move(one));
  }
  std::ranges::stable_sort(found, {}, &Found::file);
  return found;
}

}  // namespace

std::size_t Word::save(const fs::path& file) {
  check_csv_output(file, corrections_csv);
  auto& store = parts_->store;
  store.catch_up();
  std::unordered_map<word::Recording, std::string> names;
  for (const auto part : word::parts) {
    for (const auto& [recording, entry] : store.entries(part)) {
      if (!entry.saying.empty()) names.emplace(recording, entry.name);
    }
  }
  parts_->library.for_each({}, [&](const library::Analysed& analysed) {
    const auto found = names.find(library::fingerprint_of(analysed));
    if (found != names.end()) found->second = name_of(analysed.track);
  });

  std::set<std::pair<std::string, word::Recording>> in_order;
  for (const auto& [recording, name] : names) in_order.emplace(name, recording);
  auto text = csv_row(Labels{"path", "genre", "mood", "bpm", "key", "tag", "recording"});
  for (const auto& [name, recording] : in_order) {
    Labels cells{name};
    for (const auto part : word::parts) {
      const auto* entry = store.find(recording, part);
      cells.push_back(entry != nullptr ? to_text(entry->saying) : "");
    }
    cells.push_back(word::recording_cell(recording));
    text += csv_row(cells);
  }
  const auto earlier = save_csv(file, corrections_csv, std::move(text));
  if (!earlier.empty())
    parts_->settings.notice(fmt::format("The {} that was there is now {}.", file.native(), earlier.native()));
  return names.size();
}

Corrected Word::load(const fs::path& file) {
  Corrected result;
  const auto rows = rows_in(file, result.failures);
  auto depth = correcting::Depth::sound;
  for (const auto& row : rows) depth = std::max(depth, correcting::depth_for(row.sayings));
  auto finder = parts_->finder(depth, result.failures);
  const auto found = tracks_of(rows, finder);
  const auto tags = finder.tags_of(found);
  std::vector<word::Entry> entries;
  for (std::size_t i = 0; i < found.size(); ++i) {
    correcting::add_entries(found[i], tags[i], rows[found[i].file].sayings, entries, result.failures);
  }
  std::set<word::Recording> recordings;
  for (const auto& entry : entries) recordings.insert(entry.recording);
  result.tracks = recordings.size();
  result.step = parts_->store.add(entries);
  return result;
}

void check_genre_list_file(const fs::path& file) { check_csv_output(file, list_csv); }

fs::path save_genre_list(const GenreList& rows, const fs::path& file) {
  auto text = csv_row(Labels{"from", "to", "tracks", "note"});
  for (const auto& row : rows)
    text += csv_row(Labels{row.from, row.to, std::to_string(row.tracks), row.note});
  return save_csv(file, list_csv, std::move(text));
}

GenreList load_genre_list(const fs::path& file) {
  Csv csv;
  const auto failure = failure_of([&] { csv = read_csv(file, "from"); });
  if (failure && failure_of([&] { csv = read_csv(file, "genre"); })) throw Error(*failure);
  return naming(file, [&] {
    const bool only_names = failure && !csv.column("to");
    const auto from = csv.required_column(failure ? "genre" : "from");
    const auto to = only_names ? from : csv.required_column("to");
    GenreList rows;
    for (const auto& row : csv.rows) {
      naming(fmt::format("row {}", row.number), [&] {
        std::ranges::for_each(tagfile::split_values({&row.cells[to], 1}), word::as_label);
      });
      rows.push_back({.from = only_names ? "" : row.cells[from], .to = row.cells[to]});
    }
    if (word::List(rows).genres().empty()) throw Error("it names no genre");
    return rows;
  });
}

}  // namespace earmark
