#include "os/stamp.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "os/entries.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark::os {
namespace {

std::int64_t nanoseconds(timespec time) {
  const auto seconds = static_cast<std::uint64_t>(time.tv_sec);  // unsigned, since dates after 2262 wrap
  return static_cast<std::int64_t>(seconds * 1'000'000'000 + time.tv_nsec);
}

FileKind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileKind::file;
  if (S_ISDIR(mode)) return FileKind::folder;
  return S_ISLNK(mode) ? FileKind::link : FileKind::other;
}

FileStatus status_by(int folder, const std::string& path, int flags) {
  struct stat info {};
  if (fstatat(folder, path.c_str(), &info, flags) == 0) {
    return {.kind = kind_of(info.st_mode), .stamp = Stamp::of(info), .has_other_names = info.st_nlink > 1};
  }
  const bool missing = errno == ENOENT || errno == ENOTDIR;
  return {.kind = missing ? FileKind::missing : FileKind::unreachable,
          .failure = std::generic_category().message(errno)};
}

}  // namespace

Stamp Stamp::of(const struct stat& info) {
  return {.size = info.st_size,
          .modified = nanoseconds(info.st_mtim),
          .changed = nanoseconds(info.st_ctim),
          .inode = static_cast<std::int64_t>(info.st_ino),
          .device = static_cast<std::int64_t>(info.st_dev)};
}

Stamp Stamp::of_descriptor(int descriptor) {
  struct stat info {};
  if (fstat(descriptor, &info) != 0) throw_errno();
  return of(info);
}

std::optional<Stamp> Stamp::of(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return {};
  return of(info);
}

FileStatus status_of(const std::string& path) { return status_by(AT_FDCWD, path, 0); }

FileStatus link_status_of(const std::string& path) { return status_by(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW); }

FileStatus OpenFolder::link_status_of(const std::string& name) const {
  return status_by(descriptor_, name, AT_SYMLINK_NOFOLLOW);
}

// Resolving links is slow, and stamps seldom leave it to that.
bool FileIdentity::operator<(const FileIdentity& other) const {
  if (status_.stamp != other.status_.stamp) return status_.stamp < other.status_.stamp;
  if (path_ == other.path_ || (status_.kind == FileKind::file && status_.has_other_names)) return false;
  return real_path(path_).native() < real_path(other.path_).native();
}

}  // namespace earmark::os
