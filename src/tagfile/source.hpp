#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "os/files.hpp"

namespace earmark::tagfile {

/// A position or a length in a file, in bytes.
using Offset = std::int64_t;

/// The most that is held in memory at once: a tag with its pictures, or an MP4 index.
constexpr Offset largest_tag = Offset{256} << 20;

[[noreturn]] void throw_damaged();

/// A file open for reading. Errors give the cause without the name.
class Source {
 public:
  explicit Source(Descriptor file);
  explicit Source(const std::filesystem::path& path) : Source(open_regular(path)) {}

  /// Up to `count` bytes: fewer at the end of the file, none outside it.
  std::string peek(Offset at, Offset count) const;
  /// Exactly `count` bytes.
  std::string read(Offset at, Offset count) const;

  int descriptor() const { return file_.get(); }
  const struct stat& status() const { return status_; }  ///< as it was when opened
  Offset size() const { return status_.st_size; }

 private:
  Descriptor file_;
  struct stat status_ {};
};

/// These three read part of `bytes`, and throw if it is not all there.
std::string_view slice(std::string_view bytes, Offset at, Offset count);
Offset big_endian(std::string_view bytes, Offset at, int width, int bits_a_byte = 8);
Offset little_endian(std::string_view bytes, Offset at, int width);

/// These two throw if the number does not fit.
std::string big_endian_bytes(Offset number, int width, int bits_a_byte = 8);
std::string little_endian_bytes(Offset number, int width);

}  // namespace earmark::tagfile
