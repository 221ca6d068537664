#include "os/lease.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <vector>

namespace earmark::os {
namespace {

namespace fs = std::filesystem;

/// NFS and SMB refuse a lease that their server has not granted with the error that elsewhere means a writer.
bool server_grants_leases(int file) {
  struct statfs info {};
  if (fstatfs(file, &info) != 0) return false;
  const auto kind = static_cast<std::uint32_t>(info.f_type);
  return kind == NFS_SUPER_MAGIC || kind == CIFS_SUPER_MAGIC || kind == SMB2_SUPER_MAGIC;
}

/// As many as can be read: a process may end at any moment.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    entries.push_back(entry->path());
  }
  return entries;
}

}  // namespace

ReadLease::ReadLease(int file) : file_(file), state_(State::unavailable) {
  // The kernel announces a writer with SIGIO, which ends a process. A descriptor with no owner gets no
  // signal, but taking the lease sets the owner. For that instant the signal is one that is ignored by
  // default.
  fcntl(file, F_SETSIG, SIGURG);
  if (fcntl(file, F_SETLEASE, F_RDLCK) == 0) {
    fcntl(file, F_SETOWN, 0);
    state_ = State::held;
  } else if (errno == EAGAIN && !server_grants_leases(file)) {
    state_ = State::refused;
  }
}

ReadLease::~ReadLease() {
  if (state_ == State::held) fcntl(file_, F_SETLEASE, F_UNLCK);
}

bool ReadLease::has_writer() const {
  return state_ == State::refused || (state_ == State::held && fcntl(file_, F_GETLEASE) != F_RDLCK);
}

std::set<fs::path> files_open_for_writing() {
  std::set<fs::path> files;
  for (const auto& process : entries_of("/proc")) {
    if (process.filename().native().find_first_not_of("0123456789") != std::string::npos) continue;
    for (const auto& link : entries_of(process / "fd")) {
      // The link's own mode says how the file was opened. Following it could hang on a dead drive.
      std::error_code failure;
      const auto mode = fs::symlink_status(link, failure).permissions();
      if (!failure && (mode & fs::perms::owner_write) != fs::perms::none) {
        files.insert(fs::read_symlink(link, failure));
      }
    }
  }
  return files;
}

}  // namespace earmark::os
