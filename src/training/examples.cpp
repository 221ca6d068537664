#include "earmark/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/locate.hpp"
#include "base/parallel.hpp"
#include "earmark/text.hpp"
#include "library/kinds.hpp"
#include "library/walk.hpp"
#include "os/files.hpp"
#include "os/stamp.hpp"
#include "tagfile/placeholders.hpp"
#include "tagfile/read.hpp"
#include "training/example_table.hpp"
#include "training/groups.hpp"
#include "training/spellings.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

/// Throws if an option names a column, for examples that are not a table.
void refuse_columns(const ExampleOptions& options) {
  const auto refuse = [](std::string_view what, const std::string& column) {
    throw Error(fmt::format("the {} \"{}\" names a column, so it needs a CSV", what, column));
  };
  if (!options.split.empty()) refuse("split", options.split);
  if (!options.label.empty() && !options.from_tags) refuse("label", options.label);
  if (!options.group.empty() && options.group != "none" && folded(options.group) != "artist")
    refuse("group", options.group);
}

/// An example for each track at or below a path.
std::vector<Example> examples_below(const fs::path& path, const Settings& settings) {
  std::vector<Example> examples;
  for (auto& file : library::walk({&path, 1}, settings).files)
    examples.push_back({.path = std::move(file.path)});
  return examples;
}

/// Takes as each example's album the first folder below the label's that does not hold nearly all of them.
void name_subfolders(std::vector<Example>& examples, const fs::path& label_folder) {
  const auto folders_of = [&](const Example& example) {
    return fs::path(example.path).lexically_relative(label_folder).parent_path();
  };
  std::map<fs::path, std::size_t> sizes;
  for (const auto& example : examples) {
    fs::path folder;
    for (const auto& name : folders_of(example)) ++sizes[folder /= name];
  }
  for (auto& example : examples) {
    fs::path folder;
    for (const auto& name : folders_of(example)) {
      if (training::is_nearly_all(sizes[folder /= name], examples.size())) continue;
      example.album = name;
      break;
    }
  }
}

std::vector<fs::path> subfolders_of(const fs::path& folder) {
  std::error_code failure;
  const fs::directory_iterator entries(folder, failure);
  if (failure) throw Error(failure.message());
  std::vector<fs::path> subfolders;
  for (const auto& entry : entries) {
    if (std::error_code ignored; entry.is_directory(ignored)) subfolders.push_back(entry);
  }
  std::ranges::sort(subfolders);
  return subfolders;
}

/// Each subfolder is walked by itself, so that a file linked into two of them gets both labels.
void add_label_folders(Examples& examples, const fs::path& folder, const Settings& settings) {
  for (const auto& subfolder : subfolders_of(folder)) {
    if (library::is_clutter(subfolder.filename().native())) {
      examples.notes.push_back(fmt::format("The folder {} is not taken for a label.", subfolder.native()));
    }
    if (library::is_left_out(subfolder, settings)) continue;
    auto found = examples_below(subfolder, settings);
    if (found.empty())
      examples.notes.push_back(fmt::format("The folder {} holds no examples.", subfolder.native()));
    name_subfolders(found, subfolder);
    for (auto& example : found) {
      example.labels = {subfolder.filename()};
      examples.items.push_back(std::move(example));
    }
  }
}

Examples from_folder(const fs::path& folder, const ExampleOptions& options, const Settings& settings) {
  refuse_columns(options);
  Examples examples{.grouped_by = "artist"};
  if (!options.from_tags && fs::is_directory(folder)) add_label_folders(examples, folder, settings);
  for (auto& example : examples_below(folder, settings)) {
    const auto parent = fs::path(example.path).lexically_relative(folder).parent_path();
    if (options.from_tags) example.album = parent;
    examples.items.push_back(std::move(example));
  }
  return examples;
}

/// For examples that are named one by one. A pattern may match the file or any folder in its path.
void apply_excludes(std::vector<Example>& examples, const Settings& settings) {
  if (settings.excludes.empty()) return;
  std::erase_if(examples, [&](const Example& example) {
    for (fs::path path = file_of(example.path); path.has_relative_path(); path = path.parent_path()) {
      if (library::is_excluded(path, settings)) return true;
    }
    return false;
  });
}

/// Joins the mentions of each file.
void merge_repeats(std::vector<Example>& items) {
  std::map<os::FileIdentity, std::size_t> places;
  std::vector<Example> merged;
  for (auto& item : items) {
    const auto place = places.emplace(os::FileIdentity(item.path), merged.size()).first->second;
    if (place == merged.size()) {
      merged.push_back(std::move(item));
      continue;
    }
    auto& first = merged[place];
    std::ranges::move(item.labels, std::back_inserter(first.labels));
    if (first.group.empty()) first.group = item.group;
    if (first.album.empty()) first.album = item.album;
    if (first.split.empty() || item.split == "test") first.split = item.split;
  }
  items = std::move(merged);
}

void read_tags(Examples& examples, const ExampleOptions& options, const Settings& settings) {
  const auto field = tagfile::field_named(options.label.empty() ? "GENRE" : options.label);
  if (field == "ARTIST" && options.group.empty()) examples.grouped_by = "";
  parallel_with_progress(examples.items.size(), "Reading tags", settings, [&](std::size_t i) {
    auto& item = examples.items[i];
    // A file whose tags cannot be read is then named among those that have no label.
    failure_of([&] { item.labels = tagfile::read(file_of(item.path)).given_values(field); });
  });
  if (field != "GENRE") return;
  library::Describer describe;
  for (auto& item : examples.items) {
    if (!item.labels.empty()) continue;
    const auto division = describe(item.path).division;
    if (division)
      item.labels = tagfile::without_placeholders(field, tagfile::split_values({&division->genre, 1}));
  }
}

/// Drops the other labels, and the examples that are left with none.
void keep_only(std::vector<Example>& items, const std::vector<std::string>& only) {
  std::set<std::string> wanted;
  for (const auto& label : only) wanted.insert(label_key(label));
  std::set<std::string> found;
  for (auto& item : items) {
    std::erase_if(item.labels, [&](const auto& label) { return !wanted.contains(label_key(label)); });
    for (const auto& label : item.labels) found.insert(label_key(label));
  }
  for (const auto& label : only) {
    if (!found.contains(label_key(label))) throw Error(fmt::format("no example has the label \"{}\"", label));
  }
  std::erase_if(items, [](const Example& item) { return item.labels.empty(); });
}

}  // namespace

Examples read_examples(const fs::path& source, const ExampleOptions& options, const Settings& settings) {
  std::error_code ignored;
  Examples examples;
  if (fs::is_directory(source, ignored) || (fs::exists(source, ignored) && library::medium_of(source))) {
    examples = naming(source, [&] { return from_folder(source, options, settings); });
  } else {
    examples = training::read_example_table(source, options);
    apply_excludes(examples.items, settings);
  }
  if (options.from_tags) read_tags(examples, options, settings);
  return naming(source, [&] { return tidied(std::move(examples), options); });
}

Examples listed_examples(std::vector<Example> items, const ExampleOptions& options,
                         const Settings& settings) {
  refuse_columns(options);
  if (options.from_tags) throw Error("these examples come with labels, so they cannot take them from tags");
  apply_excludes(items, settings);
  return tidied({.items = std::move(items), .grouped_by = "artist"}, options);
}

Examples tidied(Examples examples, const ExampleOptions& options) {
  if (options.group == "none") examples.grouped_by = "none";
  merge_repeats(examples.items);
  if (!options.only.empty()) keep_only(examples.items, options.only);
  training::merge_spellings(examples.items, examples.notes);
  if (examples.items.empty()) throw Error("there are no examples");
  return examples;
}

}  // namespace earmark
