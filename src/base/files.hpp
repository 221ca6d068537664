#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "earmark/error.hpp"

namespace earmark {

/// A failure of the machine (a disk, a permission) and not of a file's content, so worth another try later.
class SystemError : public Error {
 public:
  using Error::Error;
};

/// Throws SystemError "<what>: <the cause in errno>", or the cause alone if `what` is empty.
[[noreturn]] void throw_errno(std::string_view what = {});

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Opens a regular file to read, never blocking on a pipe or a device. Errors give the cause without the
/// name.
Descriptor open_regular(const std::filesystem::path& path);

/// All of a regular file, refused if it has more than `limit` bytes. Errors give the cause without the name.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Writes beside `path`, syncs and renames, so that the file is wholly old or wholly new. Errors name it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Runs `work`, putting the file's name before the message of any Error from it.
template <class Work>
auto naming(const std::filesystem::path& path, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

/// The folder of the worker, the network and the built-in models.
const std::filesystem::path& resource_folder();

}  // namespace earmark
