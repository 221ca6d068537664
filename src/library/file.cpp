#include "library/file.hpp"

#include <xxhash.h>

#include "tagfile/source.hpp"

namespace earmark::library {

std::int64_t fingerprint(const std::string& path) {
  constexpr tagfile::Offset samples = 8;
  constexpr tagfile::Offset sample_size = 4096;
  const tagfile::Source file(path);
  const auto last = std::max<tagfile::Offset>(file.size() - sample_size, 0);
  XXH64_hash_t hash = 0;
  for (tagfile::Offset i = 0; i < samples; ++i) {
    const auto bytes = file.peek(last * i / (samples - 1), sample_size);
    hash = XXH64(bytes.data(), bytes.size(), hash);
  }
  return static_cast<std::int64_t>(hash);
}

std::optional<std::int64_t> fingerprint_if_readable(const std::string& path) try {
  return fingerprint(path);
} catch (const SystemError&) {
  return {};
}

}  // namespace earmark::library
