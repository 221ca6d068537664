#include "library/walk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "library/kinds.hpp"

namespace earmark::library {
namespace {

namespace fs = std::filesystem;

std::string cause() { return std::generic_category().message(errno); }

std::string below(const std::string& folder, const std::string& name) {
  return folder.ends_with('/') ? folder + name : folder + '/' + name;
}

/// A pattern matches the whole path or any run of its last parts.
bool matches(std::string pattern, const std::string& path) {
  while (pattern.ends_with('/')) pattern.pop_back();
  for (std::size_t at = 0;; ++at) {
    if (path.c_str() + at == pattern || fnmatch(pattern.c_str(), path.c_str() + at, FNM_CASEFOLD) == 0)
      return true;
    at = path.find('/', at);
    if (at == std::string::npos) return false;
  }
}

class Walker {
 public:
  explicit Walker(const Settings& settings) : settings_(settings) {}

  /// Links wait until the end, so that a file that is also reached directly goes by its own name.
  void add(const std::string& path) {
    follow(path, true);
    for (std::size_t i = 0; i < links_.size(); ++i) follow(std::string(links_[i]), false);
    links_.clear();
  }

  Walk finish() {
    for (auto& file : found_.files) {
      if (file.real_path.empty()) continue;
      const auto& stems = divided_in(file.real_path.substr(0, file.real_path.rfind('/') + 1));
      file.has_cue_sheet = !stems.empty() && std::ranges::count(stems, stem_of(file.real_path)) > 0;
    }
    return std::move(found_);
  }

 private:
  void follow(const std::string& path, bool named) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      found_.folders.push_back(fs::canonical(path, ignored));
      enter(path, std::string(found_.folders.back()));
    } else if (named || (medium_of(path) && !fs::is_other(path, ignored))) {
      auto file = describe(path);
      if (!file.problem.empty() || is_new(file.stamp)) found_.files.push_back(std::move(file));
    }
  }

  /// Sorted. Nothing, with errno set, if the folder cannot be read to its end.
  static std::optional<std::vector<std::string>> list(const std::string& folder) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
    if (!stream) return {};
    std::vector<std::string> names;
    for (const dirent* entry = nullptr; errno = 0, entry = readdir(stream.get());) {
      if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
    }
    if (errno != 0) return {};
    std::ranges::sort(names);
    return names;
  }

  void enter(const std::string& folder, const std::string& real_folder) {
    settings_.progress({"Looking for music", found_.files.size()});
    if (const auto stamp = Stamp::of(folder); stamp && !is_new(*stamp)) return;
    const auto names = list(folder);
    if (!names) return found_.files.push_back({.path = folder, .problem = cause()});
    if (std::ranges::binary_search(*names, ignore_marker))
      return found_.marked_folders.push_back(real_folder);
    note_cue_sheets(below(real_folder, ""), *names);

    for (const auto& name : *names) {
      const auto path = below(folder, name), real_path = below(real_folder, name);
      if (is_left_out(path, settings_) || is_left_out(real_path, settings_)) continue;
      struct stat info {};
      if (lstat(path.c_str(), &info) != 0) {
        if (errno != ENOENT) found_.files.push_back({.path = path, .problem = cause()});
      } else if (S_ISLNK(info.st_mode)) {
        links_.push_back(path);
      } else if (S_ISDIR(info.st_mode)) {
        enter(path, real_path);
      } else if (const auto medium = S_ISREG(info.st_mode) ? medium_of(path) : std::nullopt) {
        if (is_new(Stamp::of(info))) found_.files.push_back({path, real_path, Stamp::of(info), *medium});
      }
    }
  }

  bool is_new(const Stamp& stamp) { return seen_.emplace(stamp.device, stamp.inode).second; }

  void note_cue_sheets(const std::string& real_folder, const std::vector<std::string>& names) {
    auto& stems = divided_[real_folder];
    for (const auto& name : names) {
      if (is_cue_sheet(name)) std::ranges::move(divided_stems(real_folder + name), std::back_inserter(stems));
    }
  }

  const std::vector<std::string>& divided_in(const std::string& real_folder) {
    if (!divided_.contains(real_folder))
      note_cue_sheets(real_folder, list(real_folder).value_or(std::vector<std::string>()));
    return divided_[real_folder];
  }

  const Settings& settings_;
  Walk found_;
  std::vector<std::string> links_;
  std::set<std::pair<std::int64_t, std::int64_t>> seen_;
  std::map<std::string, std::vector<std::string>> divided_;  ///< stems, by real folder with its last slash
};

}  // namespace

bool is_left_out(const std::string& path, const Settings& settings) {
  return is_clutter(std::string_view(path).substr(path.rfind('/') + 1)) ||
         std::ranges::any_of(settings.excludes, [&](const auto& pattern) { return matches(pattern, path); });
}

File describe(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return {.path = path, .problem = cause()};
  if (!S_ISREG(info.st_mode)) return {.path = path, .problem = "not a regular file"};
  std::error_code failure;
  const auto real_path = fs::canonical(path, failure);
  if (failure) return {.path = path, .problem = failure.message()};
  return {path, real_path, Stamp::of(info), medium_of(path).value_or(features::Medium::audio)};
}

Walk walk(std::span<const fs::path> paths, const Settings& settings) {
  Walker walker(settings);
  for (const auto& path : paths) walker.add(path);
  return walker.finish();
}

}  // namespace earmark::library
