// For LD_PRELOAD: kills the process just before the Nth of the calls by which SQLite changes a file.
// N is $KILL_AT.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace {

std::atomic<long> calls = 0;

/// Counts a call, and gives the C library's function of that name.
template <class Function>
Function* counted(Function&, const char* name) {
  const char* fatal = std::getenv("KILL_AT");
  if (fatal != nullptr && ++calls == std::strtol(fatal, nullptr, 10)) std::raise(SIGKILL);
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

ssize_t pwrite64(int fd, const void* buf, size_t n, off64_t offset) {
  return counted(pwrite64, "pwrite64")(fd, buf, n, offset);
}

int ftruncate64(int fd, off64_t length) noexcept { return counted(ftruncate64, "ftruncate64")(fd, length); }

int fdatasync(int fildes) { return counted(fdatasync, "fdatasync")(fildes); }

int unlink(const char* name) noexcept { return counted(unlink, "unlink")(name); }
