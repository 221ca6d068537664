#include "library/file.hpp"

#include <unistd.h>
#include <xxhash.h>

#include "os/files.hpp"

namespace earmark::library {

Stamp Stamp::of(const struct stat& info) {
  const auto nanoseconds = [](timespec time) {  // unsigned, since dates after 2262 wrap
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
  };
  return {info.st_size, nanoseconds(info.st_mtim), nanoseconds(info.st_ctim),
          static_cast<std::int64_t>(info.st_ino), static_cast<std::int64_t>(info.st_dev)};
}

std::optional<Stamp> Stamp::of(const std::string& path) {
  struct stat info {};
  if (stat(path.c_str(), &info) != 0) return {};
  return of(info);
}

std::int64_t fingerprint(const std::string& path) {
  constexpr off_t samples = 8, sample_size = 4096;
  const auto file = open_regular(path);
  const auto last = std::max<off_t>(lseek(file.get(), 0, SEEK_END) - sample_size, 0);
  XXH64_hash_t hash = 0;
  for (off_t i = 0; i < samples; ++i) {
    char bytes[sample_size];
    const auto count = pread(file.get(), bytes, sample_size, last * i / (samples - 1));
    if (count < 0) throw_errno();
    hash = XXH64(bytes, count, hash);
  }
  return static_cast<std::int64_t>(hash);
}

std::optional<std::int64_t> fingerprint_if_readable(const std::string& path) try {
  return fingerprint(path);
} catch (const SystemError&) {
  return {};
}

}  // namespace earmark::library
