#include "earmark/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/csv.hpp"
#include "base/parallel.hpp"
#include "earmark/text.hpp"
#include "library/kinds.hpp"
#include "library/walk.hpp"
#include "os/files.hpp"
#include "tagfile/read.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

/// A path as a table spells it: below the table's folder, and perhaps with Windows's separators.
std::string locate(const fs::path& folder, const std::string& cell) {
  auto slashed = cell;
  std::ranges::replace(slashed, '\\', '/');
  for (const auto& spelling : {cell, slashed, composed(slashed), decomposed(slashed)}) {
    if (std::error_code ignored; fs::exists(folder / spelling, ignored)) return folder / spelling;
  }
  return folder / cell;
}

std::optional<std::size_t> label_column(const Csv& csv, const ExampleOptions& options) {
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
  throw Error(fmt::format("say with --label which column has the labels: {}", fmt::join(others, ", ")));
}

std::optional<std::size_t> group_column(const Csv& csv, const ExampleOptions& options,
                                        std::optional<std::size_t> label) {
  if (options.group == "none") return {};
  if (folded(options.group) == "artist") return csv.column("artist");  // or else the tags
  if (!options.group.empty()) return csv.required_column(options.group);
  const auto work = csv.column("work"), artist = csv.column("artist");
  return work && work != label ? work : artist != label ? artist : std::nullopt;
}

std::string split_in(const Csv::Row& row, std::size_t column) {
  const auto key = folded(row.cells[column]);
  for (const char* side : {"train", "val", "test"}) {
    if (key.starts_with(side)) return side == std::string_view("val") ? "valid" : side;
  }
  if (key.empty()) return key;
  throw Error(fmt::format("row {}: the split \"{}\" is not train, valid, test or blank", row.number,
                          row.cells[column]));
}

Examples from_csv(const Csv& csv, const fs::path& folder, const ExampleOptions& options) {
  const auto path = csv.required_column("path");
  const auto label = label_column(csv, options), group = group_column(csv, options, label);
  const auto side = options.split.empty() ? std::nullopt : std::optional(csv.required_column(options.split));
  const bool labels_are_artists = label && label == csv.column("artist");
  Examples examples{.grouped_by = group ? folded(csv.header[*group]) : labels_are_artists ? "" : "artist"};
  for (const auto& row : csv.rows) {
    if (row.cells[path].empty()) continue;
    Example example{locate(folder, row.cells[path])};
    const std::string_view labels = label ? std::string_view(row.cells[*label]) : "";
    if (std::error_code ignored;
        !is_utf8(labels) || (!is_utf8(row.cells[path]) && !fs::exists(example.path, ignored))) {
      throw Error(fmt::format("row {} is not UTF-8 text; save the table as \"CSV UTF-8\"", row.number));
    }
    example.labels = split(labels, ';');
    if (group) example.group = row.cells[*group];
    if (side) example.split = split_in(row, *side);
    examples.items.push_back(std::move(example));
  }
  return examples;
}

Examples from_folder(const fs::path& folder, const ExampleOptions& options, const Settings& settings) {
  const auto needs_csv = [&](std::string_view what) {
    throw Error(fmt::format("{}: {} names a column, so it needs a CSV", folder.native(), what));
  };
  if (!options.split.empty()) needs_csv("--split");
  if (!options.label.empty() && !options.from_tags) needs_csv("--label");
  if (!options.group.empty() && options.group != "none" && folded(options.group) != "artist")
    needs_csv("--group");

  // Each subfolder is walked by itself, so that a file linked into two of them gets both labels.
  Examples examples{.grouped_by = "artist"};
  std::vector<fs::path> subfolders;
  if (!options.from_tags && fs::is_directory(folder)) {
    std::error_code failure;
    const fs::directory_iterator entries(folder, failure);
    if (failure) throw Error(fmt::format("{}: {}", folder.native(), failure.message()));
    for (const auto& entry : entries) {
      if (std::error_code ignored;
          entry.is_directory(ignored) && !library::is_left_out(entry.path(), settings))
        subfolders.push_back(entry);
    }
  }
  std::ranges::sort(subfolders);
  for (const auto& subfolder : subfolders) {
    auto files = library::walk({&subfolder, 1}, settings).files;
    if (files.empty())
      examples.notes.push_back(fmt::format("The folder {} holds no examples.", subfolder.native()));
    for (auto& file : files) examples.items.push_back({std::move(file.path), {subfolder.filename()}});
  }
  for (auto& file : library::walk({&folder, 1}, settings).files)
    examples.items.push_back({std::move(file.path)});
  return examples;
}

/// Joins the mentions of each file.
void merge_repeats(std::vector<Example>& items) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> places;
  std::map<std::string, std::size_t> missing_places;
  std::vector<Example> merged;
  for (auto& item : items) {
    const auto stamp = os::Stamp::of(item.path);
    const auto place =
        stamp ? places.emplace(std::pair(stamp->device, stamp->inode), merged.size()).first->second
              : missing_places.emplace(item.path, merged.size()).first->second;
    if (place == merged.size()) {
      merged.push_back(std::move(item));
      continue;
    }
    auto& first = merged[place];
    std::ranges::move(item.labels, std::back_inserter(first.labels));
    if (first.group.empty()) first.group = item.group;
    if (first.split.empty() || item.split == "test") first.split = item.split;
  }
  items = std::move(merged);
}

void read_tags(Examples& examples, const ExampleOptions& options, const Settings& settings) {
  const auto field = tagfile::field_named(options.label.empty() ? "GENRE" : options.label);
  if (field == "ARTIST" && options.group.empty()) examples.grouped_by = "";
  parallel_with_progress(examples.items.size(), "Reading tags", settings, [&](std::size_t i) {
    auto& item = examples.items[i];
    failure_of(
        [&] { item.labels = tagfile::read(item.path).given_values(field); });  // analysing it will say why
  });
}

/// Gives each label its commonest spelling, and applies --only.
void settle_labels(std::vector<Example>& items, const std::vector<std::string>& only) {
  std::map<std::string, std::map<std::string, int>> spellings;
  for (auto& item : items) {
    for (auto& label : item.labels) label = printable(trimmed(label));
    std::erase(item.labels, "");
    for (const auto& label : item.labels) ++spellings[label_key(label)][label];
  }
  std::map<std::string, std::string> chosen;
  const auto choose = [&](const std::string& key) {
    chosen[key] =
        std::ranges::max_element(spellings[key], {}, [](const auto& entry) { return entry.second; })->first;
  };
  for (const auto& label : only) {
    if (!spellings.contains(label_key(label)))
      throw Error(fmt::format("no example has the label \"{}\"", label));
    choose(label_key(label));
  }
  if (only.empty()) {
    for (const auto& entry : spellings) choose(entry.first);
  }

  for (auto& item : items) {
    std::vector<std::string> kept;
    for (const auto& label : item.labels) {
      const auto found = chosen.find(label_key(label));
      if (found != chosen.end() && std::ranges::count(kept, found->second) == 0)
        kept.push_back(found->second);
    }
    item.labels = std::move(kept);
  }
  if (!only.empty()) std::erase_if(items, [](const Example& item) { return item.labels.empty(); });
}

}  // namespace

std::string label_key(std::string_view label) {
  std::string words, marks;
  for (const auto& word : split(trimmed(label), ' ')) {
    for (const char c : folded(word) == "and" ? "&" : word) words += c == '&' ? 'n' : c;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool inside = i > 0 && i + 1 < words.size(),
               before_digit = std::isdigit(static_cast<unsigned char>(words[i + 1]));
    if (words[i] == '#' || words[i] == '+' || (words[i] == '-' && !inside) ||
        (words[i] == '.' && before_digit))
      marks += words[i];
  }
  return folded(words) + marks;
}

Examples read_examples(const fs::path& source, const ExampleOptions& options, const Settings& settings) {
  std::error_code ignored;
  Examples examples;
  if (fs::is_directory(source, ignored) || (fs::exists(source, ignored) && library::medium_of(source))) {
    examples = from_folder(source, options, settings);
  } else {
    const auto csv = read_csv(source, "path");
    examples = naming(source, [&] { return from_csv(csv, source.parent_path(), options); });
  }
  if (options.from_tags) read_tags(examples, options, settings);
  return naming(source, [&] { return tidied(std::move(examples), options); });
}

Examples tidied(Examples examples, const ExampleOptions& options) {
  if (options.group == "none") examples.grouped_by = "none";
  merge_repeats(examples.items);
  settle_labels(examples.items, options.only);
  if (examples.items.empty()) throw Error("there are no examples");
  return examples;
}

}  // namespace earmark
