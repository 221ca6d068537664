#pragma once

#include <cstdint>
#include <span>

#include "os/files.hpp"

namespace earmark::os {

/// Fills `buffer` from byte `offset` on, and returns how many bytes there were: fewer only at the file's end.
/// Throws SystemError, giving the cause without the name.
std::size_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> buffer);

/// The bytes of a file from `begin` up to `end`.
struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// Has the kernel begin to fetch bytes that will soon be read, and does not wait for them.
void prefetch(int file, ByteRange range);

/// Another descriptor for an open file, which costs a NAS nothing. Throws SystemError.
Descriptor duplicate(int file);

/// In bytes.
std::int64_t size_of(const Descriptor& file);

}  // namespace earmark::os
