#pragma once

#include <filesystem>

namespace earmark::os {

/// Throws SystemError, with the cause alone, unless files can be made in the folder.
void check_writable_folder(const std::filesystem::path& folder);

/// The user's home folder, or an empty path.
std::filesystem::path home_folder();

/// The XDG config folder, or an empty path if there is no home.
std::filesystem::path config_folder();

}  // namespace earmark::os
