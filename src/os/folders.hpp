#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace earmark::os {

/// The user's home folder, and the XDG folders. Each is an empty path if there is no home.
std::filesystem::path home_folder();
std::filesystem::path config_folder();
std::filesystem::path data_folder();

/// Throws SystemError, with the cause alone, unless files can be made in the folder.
void check_writable_folder(const std::filesystem::path& folder);

/// Absolute and without links, as far as the path exists.
std::filesystem::path real_path(const std::filesystem::path& path);

/// The names in a folder, sorted. Throws SystemError, without the folder's name, unless it can read them all.
std::vector<std::string> names_in(const std::string& folder);

/// Absolute, without links and with a final slash. An empty path is the current folder.
std::filesystem::path real_folder(const std::filesystem::path& folder);

/// Whether a shell pattern matches all of a path, in any letter case. A `*` also matches slashes.
bool matches_pattern(const char* pattern, const char* path);

/// Makes an empty file, and the folders above it, that only this user can read. What is there already stays
/// as it is. Errors name the file.
void create_private_file(const std::filesystem::path& path);

/// Keeps other users from reading a file or folder, unless its group may write it and so is meant to share
/// it.
void make_private(const std::filesystem::path& path);

}  // namespace earmark::os
