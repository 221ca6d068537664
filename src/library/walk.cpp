#include "library/walk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "library/kinds.hpp"

namespace earmark::library {
namespace {

namespace fs = std::filesystem;
using Listing = std::vector<std::string>;
using Seen = std::set<std::pair<std::int64_t, std::int64_t>>;  // devices and inodes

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
  Walker(const Settings& settings, std::function<void(File)> take)
      : settings_(settings), take_(std::move(take)) {}

  /// Links wait until the end, so that a file that is also reached directly goes by its own name.
  void add(const std::string& path) {
    follow(path, true);
    while (!links_.empty()) {
      for (const auto& link : std::exchange(links_, {})) follow(link, false);
    }
  }

  std::vector<std::string> folders, marked_folders;

 private:
  void follow(const std::string& path, bool named) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      folders.push_back(fs::canonical(path, ignored));
      enter(path, std::string(folders.back()));
    } else if (named || (medium_of(path) && !fs::is_other(path, ignored))) {
      auto file = describe_(path);
      const auto folder = file.real_path.substr(0, file.real_path.rfind('/') + 1);
      if (!folder.empty() && !divided_.contains(folder))
        divided_[folder] = divided_in(folder, list(folder).value_or(Listing()));
      give(std::move(file), divided_[folder]);
    }
  }

  /// Sorted. Nothing, with errno set, if the folder cannot be read to its end.
  static std::optional<Listing> list(const std::string& folder) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
    if (!stream) return {};
    Listing names;
    for (const dirent* entry = nullptr; errno = 0, entry = readdir(stream.get());) {
      if (const std::string_view name = entry->d_name; name != "." && name != "..") names.emplace_back(name);
    }
    if (errno != 0) return {};
    std::ranges::sort(names);
    return names;
  }

  void enter(const std::string& folder, const std::string& real_folder) {
    settings_.progress({"Looking for music", count_});
    if (const auto stamp = Stamp::of(folder);
        stamp && !seen_folders_.emplace(stamp->device, stamp->inode).second)
      return;
    const auto names = list(folder);
    if (!names) return give({.path = folder, .problem = cause()});
    if (std::ranges::binary_search(*names, ignore_marker)) return marked_folders.push_back(real_folder);
    const auto divided = divided_in(below(real_folder, ""), *names);

    for (const auto& name : *names) {
      const auto path = below(folder, name), real_path = below(real_folder, name);
      if (is_left_out(path, settings_) || is_left_out(real_path, settings_)) continue;
      struct stat info {};
      if (lstat(path.c_str(), &info) != 0) {
        if (errno != ENOENT) give({.path = path, .problem = cause()});
      } else if (S_ISLNK(info.st_mode)) {
        links_.push_back(path);
      } else if (S_ISDIR(info.st_mode)) {
        enter(path, real_path);
      } else if (const auto medium = S_ISREG(info.st_mode) ? medium_of(path) : std::nullopt) {
        give({path, real_path, Stamp::of(info), *medium}, divided);
      }
    }
  }

  void give(File file, const Listing& divided = {}) {
    file.has_cue_sheet = !divided.empty() && std::ranges::count(divided, stem_of(file.real_path)) > 0;
    ++count_;
    take_(std::move(file));
  }

  /// The stems of the files that a folder's cue sheets divide.
  static Listing divided_in(const std::string& folder_and_slash, const Listing& names) {
    Listing stems;
    for (const auto& name : names) {
      if (is_cue_sheet(name))
        std::ranges::move(divided_stems(folder_and_slash + name), std::back_inserter(stems));
    }
    return stems;
  }

  const Settings& settings_;
  std::function<void(File)> take_;
  std::size_t count_ = 0;
  std::vector<std::string> links_;
  Seen seen_folders_;
  Describer describe_;
  std::map<std::string, Listing> divided_;  ///< for the folders of files that are named or linked
};

}  // namespace

bool is_left_out(const std::string& path, const Settings& settings) {
  return is_clutter(std::string_view(path).substr(path.rfind('/') + 1)) ||
         std::ranges::any_of(settings.excludes, [&](const auto& pattern) { return matches(pattern, path); });
}

File Describer::operator()(const std::string& path) {
  struct stat info {};
  const bool is_plain = lstat(path.c_str(), &info) == 0 && !S_ISLNK(info.st_mode);
  if (!is_plain && stat(path.c_str(), &info) != 0) return {.path = path, .problem = cause()};
  if (S_ISDIR(info.st_mode)) {  // among examples, it stands for a folder that could not be listed
    return {.path = path, .problem = eaccess(path.c_str(), R_OK) != 0 ? cause() : "a folder, not a file"};
  }
  if (!S_ISREG(info.st_mode)) return {.path = path, .problem = "not a regular file"};
  std::error_code failure;
  const auto name_at = path.rfind('/') + 1;
  if (const auto folder = path.substr(0, name_at) + '.'; folder != folder_) {
    real_folder_ = fs::canonical(folder, failure);
    folder_ = failure ? "" : folder;
  }
  const auto real_path =
      is_plain ? below(real_folder_, path.substr(name_at)) : fs::canonical(path, failure).string();
  if (failure) return {.path = path, .problem = failure.message()};
  return {path, real_path, Stamp::of(info), medium_of(path).value_or(features::Medium::audio)};
}

Walk walk(std::span<const fs::path> paths, const Settings& settings) {
  std::vector<File> files;
  Seen seen;
  Walker walker(settings, [&](File file) {
    if (!file.problem.empty() || seen.emplace(file.stamp.device, file.stamp.inode).second)
      files.push_back(std::move(file));
  });
  for (const auto& path : paths) walker.add(path);
  return {std::move(files), std::move(walker.folders), std::move(walker.marked_folders)};
}

void walk(const fs::path& path, const Settings& settings, const std::function<void(File)>& take) {
  Walker(settings, take).add(path);
}

}  // namespace earmark::library
