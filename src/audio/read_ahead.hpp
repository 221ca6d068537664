#pragma once

#include <span>
#include <vector>

#include "os/reading.hpp"

namespace earmark::audio {

/// Asks the drive for bytes before they are read, so that it fetches them together while others are decoded.
/// It stays about 2 MB ahead: on a slow line, more would make other files wait for many seconds.
class ReadAhead {
 public:
  explicit ReadAhead(int file) : file_(file) {}

  /// These will be read next, from the lowest to the highest. They replace any that were expected before.
  void expect(std::span<const os::ByteRange> ranges);

  void note_read(std::int64_t offset);

 private:
  int file_;
  std::vector<os::ByteRange> pieces_;
  std::size_t passed_ = 0;  ///< pieces that reading has left behind
  std::size_t asked_ = 0;   ///< pieces that have been asked for, or passed
};

}  // namespace earmark::audio
