#include "os/replacing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>

namespace earmark::os {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t copy_block = 1 << 20;  // bytes
constexpr mode_t private_mode = 0600;

struct stat status_of(int file) {
  struct stat status {};
  if (fstat(file, &status) != 0) throw_errno();
  return status;
}

/// Access control lists are among them.
std::map<std::string, std::string> attributes_of(int file) {
  const auto names = std::make_unique_for_overwrite<char[]>(XATTR_LIST_MAX);
  const auto value = std::make_unique_for_overwrite<char[]>(XATTR_SIZE_MAX);
  const auto length = flistxattr(file, names.get(), XATTR_LIST_MAX);
  if (length < 0 && errno != ENOTSUP) throw_errno();
  std::map<std::string, std::string> attributes;
  for (ssize_t at = 0; at < length;) {
    const std::string name = names.get() + at;
    const auto size = fgetxattr(file, name.c_str(), value.get(), XATTR_SIZE_MAX);
    if (size < 0) throw_errno(fmt::format("cannot read its attribute {}", name));
    attributes[name].assign(value.get(), size);
    at += std::ssize(name) + 1;
  }
  return attributes;
}

void copy_attributes(int from, int to) {
  const auto wanted = attributes_of(from);
  auto inherited = attributes_of(to);
  for (const auto& [name, value] : inherited) {
    if (!wanted.contains(name)) fremovexattr(to, name.c_str());  // the system's own labels may refuse
  }
  for (const auto& [name, value] : wanted) {
    if (inherited.contains(name) && inherited[name] == value) continue;
    if (fsetxattr(to, name.c_str(), value.data(), value.size(), 0) != 0) {
      throw_errno(fmt::format("cannot keep its attribute {}", name));
    }
  }
}

/// Where the file system allows, the file never has a name, and so the folder's time stays as it is.
Descriptor create_nameless(const fs::path& folder) {
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, private_mode));
  if (file) return file;
  std::string name = folder / ".earmark-XXXXXX";
  file = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (!file) throw_errno();
  unlink(name.c_str());
  return file;
}

}  // namespace

Descriptor create_private(const fs::path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, private_mode));
  if (!file) throw_errno();
  return file;
}

void copy_range(int from, std::int64_t at, std::int64_t end, int to) {
  for (off64_t next = at; next < end;) {
    // The kernel copies where it can: on a network share, that spares the network.
    if (copy_file_range(from, &next, to, nullptr, end - next, 0) > 0) continue;
    std::string bytes(std::min<std::int64_t>(end - next, copy_block), '\0');
    read_all(from, next, bytes);
    write_all(to, bytes);
    next += std::ssize(bytes);
  }
}

void copy_permissions(int from, int to) {
  const auto old = status_of(from);
  const auto fresh = status_of(to);
  const bool same_owner = fresh.st_uid == old.st_uid;
  if ((!same_owner || fresh.st_gid != old.st_gid) && fchown(to, old.st_uid, old.st_gid) != 0) {
    if (errno != EPERM) throw_errno("cannot keep its owner and group");
    throw SystemError(same_owner
                          ? "it belongs to a group that you are not in, and a tagged copy could not stay so"
                          : "it belongs to another user, and a tagged copy could not stay theirs");
  }
  copy_attributes(from, to);
  // FAT gives every file one mode, and may refuse to be told so.
  if (fchmod(to, old.st_mode & ALLPERMS) != 0 && fresh.st_mode != old.st_mode) {
    throw_errno("cannot keep its mode");
  }
}

void check_permissions_can_be_copied(int from, const fs::path& folder) {
  const auto status = status_of(from);
  const bool is_plainly_ours =
      status.st_uid == geteuid() && status.st_gid == getegid() && flistxattr(from, nullptr, 0) <= 0;
  if (!is_plainly_ours) copy_permissions(from, create_nameless(folder).get());
}

void copy_times(int from, int to) {
  const auto status = status_of(from);
  const timespec times[] = {status.st_atim, status.st_mtim};
  if (futimens(to, times) != 0) throw_errno("cannot keep its time");
}

void start_sync(int file) { sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE); }

void sync(int file) {
  if (fsync(file) != 0) throw_errno();
}

void sync_folder(const fs::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (opened) fsync(opened.get());  // some file systems cannot, and need not
}

bool exchange(const fs::path& one, const fs::path& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

bool can_create_in(const fs::path& folder) {
  return faccessat(AT_FDCWD, folder.c_str(), W_OK, AT_EACCESS) == 0;
}

bool has_other_names(int file) { return status_of(file).st_nlink > 1; }

std::int64_t file_id(int file) {
  struct statx status {};
  if (statx(file, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &status) != 0) throw_errno();
  // Inode numbers are used again, so the time of birth goes with it, where there is one.
  const auto born = (status.stx_mask & STATX_BTIME) != 0 ? status.stx_btime : statx_timestamp{};
  const std::uint64_t parts[] = {status.stx_ino, static_cast<std::uint64_t>(born.tv_sec), born.tv_nsec};
  return static_cast<std::int64_t>(XXH3_64bits(parts, sizeof parts));
}

std::optional<Hole> next_hole(int file, std::int64_t at) {
  const auto size = status_of(file).st_size;
  const auto start = lseek(file, at, SEEK_HOLE);
  if (start < 0 || start >= size) return {};
  const auto end = lseek(file, start, SEEK_DATA);
  return Hole{.at = start, .end = end < 0 ? size : end};
}

}  // namespace earmark::os
