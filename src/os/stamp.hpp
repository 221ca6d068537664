#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

struct stat;

/// What the file system says of a file, without reading it.
namespace earmark::os {

/// Tells whether a file has changed. Times are in nanoseconds, and are only ever compared for equality.
struct Stamp {
  std::int64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;  ///< when anything about the file last changed, its mode or name included
  std::int64_t inode = 0;
  std::int64_t device = 0;

  auto operator<=>(const Stamp&) const = default;

  static Stamp of(const struct stat& info);
  /// Of an open file. Throws SystemError.
  static Stamp of_descriptor(int descriptor);
  /// Follows links. Nothing if the file cannot be reached.
  static std::optional<Stamp> of(const std::string& path);
};

enum class FileKind : std::uint8_t { file, folder, link, other, missing, unreachable };

struct FileStatus {
  FileKind kind = FileKind::missing;
  Stamp stamp;
  bool has_other_names = false;  ///< hard links
  std::string failure;           ///< why it is missing or unreachable
};

FileStatus status_of(const std::string& path);

/// The same, but of a symbolic link itself.
FileStatus link_status_of(const std::string& path);

/// Equal for two paths only if they name one file. Inode numbers alone will not do, as they repeat on some
/// mounts.
class FileIdentity {
 public:
  /// A file that is not there is known by its path.
  explicit FileIdentity(std::string path) : path_(std::move(path)), status_(status_of(path_)) {}

  bool operator<(const FileIdentity& other) const;

 private:
  std::string path_;
  FileStatus status_;
};

}  // namespace earmark::os
