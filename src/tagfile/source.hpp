#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"
#include "os/stamp.hpp"

namespace earmark::tagfile {

/// A position or a length in a file, in bytes.
using Offset = std::int64_t;

/// The most that is held in memory at once: a tag with its pictures, or an MP4 index.
constexpr Offset largest_tag = Offset{256} << 20;

struct Range {
  Offset at = 0;
  Offset length = 0;
  Offset end() const { return at + length; }
};

inline Range from_to(Offset from, Offset to) { return {from, to - from}; }

/// Bytes to put in place of a range.
struct Splice {
  Range old;
  std::string bytes;
  Offset growth() const { return std::ssize(bytes) - old.length; }
};

using Splices = std::vector<Splice>;

Offset growth_of(const Splices& splices);

[[noreturn]] void throw_damaged();

/// A file open for reading, or one that exists only in memory. It serves one thread at a time. Errors give
/// the cause without the name.
class Source {
 public:
  explicit Source(Descriptor file);
  explicit Source(const std::filesystem::path& path) : Source(open_regular(path)) {}
  /// `original` as it would be after the splices. It refers to `original`, and copies none of it.
  Source(const Source& original, Splices splices);
  static Source in_memory(std::string bytes);

  /// Up to `count` bytes: fewer at the end of the file, none outside it.
  std::string peek(Offset at, Offset count) const;
  /// Exactly `count` bytes.
  std::string read(Offset at, Offset count) const;
  void read_into(Offset at, std::span<char> buffer) const;

  /// For a spliced file, the range of the original that lies from `at` up to the next splice, if any does.
  std::optional<Range> origin_of(Offset at) const;

  int descriptor() const { return file_.get(); }
  const os::Stamp& stamp() const { return stamp_; }  ///< as it was when opened
  Offset size() const { return size_; }

 private:
  /// A stretch of a spliced file.
  struct Piece {
    Range place;
    std::optional<Offset> original_at;
    std::string bytes;  ///< if it is not the original's
  };

  /// One end of an open file, which parsers ask for again and again. It is read at the first time.
  struct Cache {
    Range range;
    std::string bytes;
  };

  Source() = default;
  void read_file_into(Offset at, std::span<char> buffer) const;
  void append(Offset length, std::optional<Offset> original_at, std::string bytes = {});
  const Piece& piece_at(Offset at) const;

  Descriptor file_;
  os::Stamp stamp_;
  Offset size_ = 0;
  mutable std::array<Cache, 2> ends_;
  const Source* original_ = nullptr;
  std::vector<Piece> pieces_;
};

enum class Order { big, little };

/// These four read part of `bytes`, and throw if it is not all there.
std::string_view slice(std::string_view bytes, Offset at, Offset count);
Offset big_endian(std::string_view bytes, Offset at, int width, int bits_a_byte = 8);
Offset little_endian(std::string_view bytes, Offset at, int width);
Offset number_in(std::string_view bytes, Offset at, int width, Order order);

/// These three throw if the number does not fit.
std::string big_endian_bytes(Offset number, int width, int bits_a_byte = 8);
std::string little_endian_bytes(Offset number, int width);
std::string number_bytes(Offset number, int width, Order order);

/// Adds `amount` to a size or a count in the file.
Splice added_to(const Source& file, Range number, Order order, Offset amount);

}  // namespace earmark::tagfile
