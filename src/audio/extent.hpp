#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "audio/read_ahead.hpp"
#include "os/files.hpp"

namespace earmark::audio {

/// A run of an open file's bytes. Offsets count from its own first byte. Copies share the file.
class Extent {
 public:
  /// All of a file. `alive` is called whenever more of it has been read.
  Extent(const std::filesystem::path& path, std::function<void()> alive);
  /// The same for a file that is open already.
  Extent(Descriptor file, const std::filesystem::path& path, std::function<void()> alive);

  std::int64_t size() const { return size_; }
  Extent before(std::int64_t offset) const;
  Extent from(std::int64_t offset) const;

  /// Fills `buffer`, and returns how many bytes there were: fewer only at the end.
  std::size_t read(std::int64_t offset, std::span<char> buffer) const;

  /// Up to `count` bytes, and none if the offset is outside the extent.
  std::string bytes_at(std::int64_t offset, std::size_t count) const;

  /// Where `mark` next occurs, at or after `offset`.
  std::optional<std::int64_t> find(std::string_view mark, std::int64_t offset) const;

  /// Says which bytes will be read next, from the lowest to the highest. It changes only the speed.
  void expect(std::vector<os::ByteRange> ranges) const;

  /// The file's extension, with its dot.
  const std::string& extension() const { return file_->extension; }

  /// Says that work on the file is getting further.
  void say_alive() const { file_->alive(); }

 private:
  struct File {
    Descriptor descriptor;
    std::string extension;
    std::function<void()> alive;
    ReadAhead ahead{descriptor.get()};
  };

  std::shared_ptr<File> file_;
  std::int64_t start_ = 0;
  std::int64_t size_ = 0;
};

}  // namespace earmark::audio
