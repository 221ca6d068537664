#include "tagging/draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>

namespace earmark::tagging {
namespace {

constexpr Offset copy_block = 1 << 20;

/// The kernel copies where it can: on a network share, that spares the network.
void copy_range(int to, const Source& from, Offset at, Offset end) {
  for (off64_t next = at; next < end;) {
    if (copy_file_range(from.descriptor(), &next, to, nullptr, end - next, 0) > 0) continue;
    const auto bytes = from.read(next, std::min<Offset>(end - next, copy_block));
    write_all(to, bytes);
    next += std::ssize(bytes);
  }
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

void copy_permissions(const Source& from, int to) {
  const auto& old = from.status();
  struct stat fresh {};
  if (fstat(to, &fresh) != 0) throw_errno();
  if ((fresh.st_uid != old.st_uid || fresh.st_gid != old.st_gid) && fchown(to, old.st_uid, old.st_gid) != 0) {
    throw_errno("cannot keep its owner and group");
  }
  const auto wanted = attributes_of(from.descriptor());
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
  // FAT gives every file one mode, and may refuse to be told so.
  if (fchmod(to, old.st_mode & 07777) != 0 && fresh.st_mode != old.st_mode)
    throw_errno("cannot keep its mode");
}

}  // namespace

void check_replaceable(const std::filesystem::path& path, const Source& file, bool split_links) {
  if (is_read_only(path)) throw Error("it is read-only");
  if (faccessat(AT_FDCWD, path.parent_path().c_str(), W_OK, AT_EACCESS) != 0)
    throw Error("its folder is read-only");
  if (file.status().st_nlink > 1 && !split_links) {
    throw Error("it has other hard links, which would keep the old tags (--split-links allows that)");
  }
}

Draft::Name::~Name() { unlink(path.c_str()); }

Draft::Draft(std::filesystem::path path, const Source& original, Splices splices, bool keep_time)
    : name_{std::move(path)}, original_(library::Stamp::of(original.status())) {
  Descriptor file(open(name_.path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_errno();
  std::ranges::stable_sort(splices, {},
                           [](const Splice& splice) { return std::pair(splice.old.at, splice.old.length); });
  Offset at = 0;
  for (const auto& splice : splices) {
    if (splice.old.at < at) throw_damaged();
    copy_range(file.get(), original, at, splice.old.at);
    write_all(file.get(), splice.bytes);
    at = splice.old.end();
  }
  copy_range(file.get(), original, at, original.size());
  copy_permissions(original, file.get());
  const timespec times[] = {original.status().st_atim, original.status().st_mtim};
  if (keep_time && futimens(file.get(), times) != 0) throw_errno("cannot keep its time");
  sync_file_range(file.get(), 0, 0, SYNC_FILE_RANGE_WRITE);  // the disk can start while the draft is checked
  content_.emplace(std::move(file));
}

void Draft::sync() const {
  if (fsync(content_->descriptor()) != 0) throw_errno();
}

void Draft::replace(const std::filesystem::path& original) const {
  struct stat now {};
  if (lstat(original.c_str(), &now) != 0) throw_errno();
  if (library::Stamp::of(now) != original_) throw Error("another program changed it meanwhile");
  if (rename(name_.path.c_str(), original.c_str()) != 0) throw_errno();
}

void sync_folder(const std::filesystem::path& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (opened) fsync(opened.get());  // some file systems cannot, and need not
}

}  // namespace earmark::tagging
