#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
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

/// These two move every byte or throw. Errors give the cause without the name.
void read_all(int file, std::int64_t at, std::span<char> buffer);
void write_all(int file, std::string_view bytes);

/// All of a regular file, refused if it has more than `limit` bytes. Errors give the cause without the name.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Whether the file is there and protected. Its mode binds root too.
bool is_read_only(const std::filesystem::path& path);

/// Whether it is a pipe, a device or the standard output, which are written to and never replaced.
bool is_stream(const std::filesystem::path& path);

/// Writes beside `path`, syncs and renames, so that the file is wholly old or wholly new. It refuses one that
/// is read-only. Errors name it.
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

/// Runs `work`, and gives the message of any Error from it.
template <class Work>
std::optional<std::string> failure_of(Work work) {
  try {
    work();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

/// The folder of the worker, the network and the built-in models: earmark/ beside the shared library.
const std::filesystem::path& resource_folder();

}  // namespace earmark
