#include "os/reading.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace earmark::os {

std::size_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const auto rest = buffer.subspan(filled);
    const auto count = pread(file.get(), rest.data(), rest.size(), offset + static_cast<off_t>(filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw_errno();
    if (count > 0) filled += count;
  }
  return filled;
}

void prefetch(int file, ByteRange range) {
  const auto begin = std::max<std::int64_t>(range.begin, 0);
  if (begin < range.end) posix_fadvise(file, begin, range.end - begin, POSIX_FADV_WILLNEED);
}

Descriptor duplicate(int file) {
  Descriptor copy(fcntl(file, F_DUPFD_CLOEXEC, 0));
  if (!copy) throw_errno();
  return copy;
}

std::int64_t size_of(const Descriptor& file) {
  struct stat info {};
  if (fstat(file.get(), &info) != 0) throw_errno();
  return info.st_size;
}

}  // namespace earmark::os
