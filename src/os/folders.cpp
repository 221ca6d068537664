#include "os/folders.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <mutex>

#include "os/entries.hpp"
#include "os/files.hpp"

namespace earmark::os {
namespace {

void create_private_folders(const std::filesystem::path& folder) {
  if (std::error_code ignored; folder.empty() || std::filesystem::exists(folder, ignored)) return;
  create_private_folders(folder.parent_path());
  mkdir(folder.c_str(), S_IRWXU);  // if this fails, creating the file says why
}

/// The XDG specification has a relative path ignored.
std::filesystem::path absolute_path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? value : "";
}

std::filesystem::path xdg_folder(const char* variable, const char* below_home) {
  if (auto chosen = absolute_path_in(variable); !chosen.empty()) return chosen;
  const auto home = home_folder();
  return home.empty() ? home : home / below_home;
}

}  // namespace

std::filesystem::path home_folder() { return absolute_path_in("HOME"); }

std::filesystem::path config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

std::filesystem::path data_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }

void check_writable_folder(const std::filesystem::path& folder) {
  if (access(folder.c_str(), W_OK) != 0) throw_errno();
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code failure;
  // The kernel resolves a whole path at once, where realpath asks about each part.
  if (const Descriptor file(open(path.c_str(), O_PATH | O_CLOEXEC)); file) {
    char resolved[PATH_MAX];
    const auto link = "/proc/self/fd/" + std::to_string(file.get());
    const auto length = readlink(link.c_str(), resolved, sizeof resolved);
    const std::string_view name(resolved, std::max<ssize_t>(length, 0));
    if (name.starts_with('/') && length < PATH_MAX && !name.ends_with(" (deleted)")) return name;
  }
  const auto absolute = std::filesystem::absolute(path, failure);
  const auto real = std::filesystem::weakly_canonical(absolute, failure);
  return failure ? absolute.lexically_normal() : real;
}

std::vector<std::string> names_in(const std::string& folder) { return OpenFolder(folder).names(); }

std::filesystem::path real_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(folder / ".", ignored), ignored) / "";
}

bool matches_pattern(const char* pattern, const char* path) {
  return fnmatch(pattern, path, FNM_CASEFOLD) == 0;
}

void create_private_file(const std::filesystem::path& path) {
  // Closing a file drops all of the process's locks on it, so no other thread may have begun to use it.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) return;
  create_private_folders(path.parent_path());
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file) throw_errno(path.native());
}

void make_private(const std::filesystem::path& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0 || (info.st_mode & S_IWGRP) != 0) return;
  chmod(path.c_str(), info.st_mode & S_IRWXU);  // FAT has no modes, and may refuse
}

}  // namespace earmark::os
