#include "library/walk.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "base/path_text.hpp"
#include "library/folder_reader.hpp"
#include "library/kinds.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark::library {
namespace {

namespace fs = std::filesystem;
using os::FileKind;

/// A pattern matches the whole path or any run of its last parts.
bool matches(std::string pattern, const std::string& path) {
  while (pattern.ends_with('/')) pattern.pop_back();
  for (std::size_t at = 0;; ++at) {
    const char* tail = path.c_str() + at;
    if (tail == pattern || os::matches_pattern(pattern.c_str(), tail)) return true;
    at = path.find('/', at);
    if (at == std::string::npos) return false;
  }
}

File file_at(std::string path, std::string real_path, const os::FileStatus& status, features::Medium medium,
             const std::map<std::string, Division>& divisions) {
  File file{.path = std::move(path),
            .real_path = std::move(real_path),
            .stamp = status.stamp,
            .medium = medium,
            .has_other_names = status.has_other_names};
  if (divisions.empty()) return file;
  const auto division = divisions.find(std::string(name_in(file.real_path)));
  if (division != divisions.end()) file.division = std::make_shared<Division>(division->second);
  return file;
}

class Walker {
 public:
  Walker(const Settings& settings, std::function<void(File)> take)
      : settings_(settings), take_(std::move(take)), reader_(settings, [this] { report(); }) {}

  void add(std::span<const fs::path> paths) {
    std::vector<std::future<NamedPath>> named;
    for (const auto& path : paths) named.push_back(reader_.look_at(path));
    for (std::size_t i = 0; i < paths.size(); ++i) add(paths[i], reader_.get(std::move(named[i])));
  }

  std::vector<std::string> folders;
  std::vector<std::string> marked_folders;

 private:
  void add(const std::string& path, NamedPath named) {
    if (named.kind == FileKind::folder) {
      folders.push_back(named.real_path);
      enter(path, named.real_path, std::move(named.contents));
    } else if (named.kind == FileKind::file && is_cue_sheet(path)) {
      for (auto& file : describe_.files_divided_by(path)) give(std::move(file));
    } else {
      give(describe_(path));
    }
    // Links wait until the end, so that a file that is also reached directly goes by its own name.
    while (!links_.empty()) {
      for (const auto& link : std::exchange(links_, {})) follow(link);
    }
  }

  void follow(const std::string& link) {
    const auto kind = os::status_of(link).kind;
    if (kind == FileKind::folder) {
      const std::string real_folder = os::real_path(link);
      folders.push_back(real_folder);
      if (!seen_folders_.contains(real_folder)) enter(link, real_folder, reader_.read(link, real_folder));
    } else if (kind != FileKind::other && medium_of(link)) {
      give(describe_(link));
    }
  }

  void enter(const std::string& folder, const std::string& real_folder, std::future<FolderContents> reading) {
    report();
    if (!seen_folders_.insert(real_folder).second) return;
    auto contents = reader_.get(std::move(reading));
    if (!contents.failure.empty()) return give({.path = folder, .problem = contents.failure});
    if (contents.is_marked) return marked_folders.push_back(real_folder);

    for (auto& batch : contents.batches) {
      for (auto& entry : reader_.get(std::move(batch))) {
        auto path = below(folder, entry.name);
        auto real_path = below(real_folder, entry.name);
        const auto& status = entry.status;
        if (status.kind == FileKind::unreachable) {
          give({.path = path, .problem = status.failure});
        } else if (status.kind == FileKind::link) {
          links_.push_back(path);
        } else if (status.kind == FileKind::folder) {
          enter(path, real_path, std::move(entry.contents));
        } else if (status.kind == FileKind::file) {
          give(file_at(std::move(path), std::move(real_path), status, entry.medium, contents.divisions));
        }
      }
    }
  }

  void report() const { settings_.progress({"Looking for music", count_}); }

  void give(File file) {
    ++count_;
    take_(std::move(file));
  }

  const Settings& settings_;
  std::function<void(File)> take_;
  std::size_t count_ = 0;
  std::vector<std::string> links_;
  std::unordered_set<std::string> seen_folders_;  ///< by real path, since inode numbers repeat on some mounts
  Describer describe_;
  FolderReader reader_;
};

/// Keeps the first of a file's names. As with os::FileIdentity, hard links are known by their whole stamp.
void drop_repeats(std::vector<File>& files) {
  std::unordered_set<std::string_view> paths(files.size());
  std::set<std::pair<os::Stamp, int>> stamps;
  std::set<std::pair<std::string_view, int>> entries;
  std::vector<bool> is_new;
  for (const auto& file : files) {
    if (!file.problem.empty()) {
      is_new.push_back(true);
    } else if (file.has_other_names) {
      is_new.push_back(stamps.emplace(file.stamp, file.entry).second);
    } else if (file.entry != 0) {
      is_new.push_back(entries.emplace(file.real_path, file.entry).second);
    } else {
      is_new.push_back(paths.insert(file.real_path).second);
    }
  }
  std::erase_if(files, [&](const File& file) { return !is_new[&file - files.data()]; });
}

}  // namespace

bool is_left_out(const std::string& path, const Settings& settings) {
  return is_clutter(name_in(path)) ||
         std::ranges::any_of(settings.excludes, [&](const auto& pattern) { return matches(pattern, path); });
}

bool is_excluded(const std::string& path, const Settings& settings) {
  return !settings.excludes.empty() && is_left_out(path, settings) && !is_left_out(path, {});
}

File Describer::operator()(const std::string& name) {
  const int entry = entry_in(name);
  if (entry != 0 && os::link_status_of(name).kind == FileKind::missing) {
    auto file = (*this)(std::string(without_entry(name)));
    if (file.problem.empty()) {
      file.entry = entry;
      return file;
    }
  }
  if (!is_cue_sheet(name) || os::status_of(name).kind != FileKind::file) return describe(name);
  auto files = files_divided_by(name);
  if (files.size() > 1) return {.path = name, .problem = "this cue sheet divides several files; name one"};
  return std::move(files[0]);
}

std::vector<File> Describer::files_divided_by(const std::string& sheet) {
  const auto described = describe(sheet);
  if (!described.problem.empty()) return {described};
  const std::string real_folder(folder_of(described.real_path));
  const bool is_link = os::link_status_of(sheet).kind == FileKind::link;
  const std::string folder(is_link ? real_folder : folder_of(sheet));
  std::vector<File> files;
  for (const auto& [name, division] : divisions(real_folder)) {
    if (division.sheet != described.real_path) continue;
    files.push_back(describe(folder + name));
  }
  if (files.empty()) return {{.path = sheet, .problem = "this cue sheet divides no file in its folder"}};
  return files;
}

File Describer::describe(const std::string& path) {
  auto status = os::link_status_of(path);
  const bool is_link = status.kind == FileKind::link;
  if (is_link) status = os::status_of(path);
  if (!status.failure.empty()) return {.path = path, .problem = status.failure};
  if (status.kind == FileKind::folder) {  // among examples, it stands for a folder that could not be listed
    return {.path = path,
            .problem = failure_of([&] { os::names_in(path); }).value_or("a folder, not a file")};
  }
  if (status.kind != FileKind::file) return {.path = path, .problem = "not a regular file"};

  std::error_code failure;
  if (const auto folder = std::string(folder_of(path)) + '.'; folder != last_folder_) {
    last_real_folder_ = fs::canonical(folder, failure);
    last_folder_ = failure ? "" : folder;
  }
  const auto real_path =
      is_link ? fs::canonical(path, failure).native() : below(last_real_folder_, name_in(path));
  if (failure) return {.path = path, .problem = failure.message()};
  const auto medium = medium_of(path).value_or(features::Medium::audio);
  return file_at(path, real_path, status, medium, divisions(std::string(folder_of(real_path))));
}

const Describer::Divisions& Describer::divisions(const std::string& real_folder) {
  const auto found = divisions_.find(real_folder);
  if (found != divisions_.end()) return found->second;
  std::vector<std::string> names;
  failure_of([&] { names = os::names_in(real_folder); });  // a folder may let only its files be read
  return divisions_[real_folder] = divisions_in(real_folder, names);
}

Walk walk(std::span<const fs::path> paths, const Settings& settings) {
  std::vector<File> files;
  Walker walker(settings, [&](File file) { files.push_back(std::move(file)); });
  walker.add(paths);
  drop_repeats(files);
  return {.files = std::move(files),
          .folders = std::move(walker.folders),
          .marked_folders = std::move(walker.marked_folders)};
}

void walk(const fs::path& path, const Settings& settings, const std::function<void(File)>& take) {
  Walker(settings, take).add({&path, 1});
}

}  // namespace earmark::library
