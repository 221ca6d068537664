#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "os/files.hpp"

/// The steps of making a copy of a file and putting it in the file's place. Errors give the cause without the
/// name.
namespace earmark::os {

/// A new file for this user alone, open to read and write. It is an error if the name is taken.
Descriptor create_private(const std::filesystem::path& path);

/// Writes the bytes of `from` between `at` and `end` to `to`.
void copy_range(int from, std::int64_t at, std::int64_t end, int to);

/// Gives `to` the owner, group, mode and extended attributes of `from`, or throws.
void copy_permissions(int from, int to);
/// Throws as copy_permissions would for a new file in the folder.
void check_permissions_can_be_copied(int from, const std::filesystem::path& folder);

void copy_times(int from, int to);

/// Lets the disk begin on the file, and does not wait.
void start_sync(int file);
/// Waits until the file is on the disk.
void sync(int file);
/// Waits until the renames in a folder are on the disk.
void sync_folder(const std::filesystem::path& folder);

/// Swaps the names of two files in one step. False if that cannot be done, as on a network drive.
bool exchange(const std::filesystem::path& one, const std::filesystem::path& other);

bool can_create_in(const std::filesystem::path& folder);
bool has_other_names(int file);

/// A number for the file itself. Renames, edits in place and remounts keep it, and a copy has another.
std::int64_t file_id(int file);

/// A stretch of a file for which nothing has been written. It reads as zeros.
struct Hole {
  std::int64_t at = 0;
  std::int64_t end = 0;
};

/// The first hole from `at` on.
std::optional<Hole> next_hole(int file, std::int64_t at);

}  // namespace earmark::os
