#pragma once

#include <cstdint>
#include <span>

#include "os/files.hpp"

namespace earmark::os {

/// Fills `buffer` from byte `offset` on, and returns how many bytes there were: fewer only at the file's end.
/// Throws SystemError, giving the cause without the name.
std::size_t read_at(const Descriptor& file, std::int64_t offset, std::span<char> buffer);

/// In bytes.
std::int64_t size_of(const Descriptor& file);

}  // namespace earmark::os
