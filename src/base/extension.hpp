#pragma once

#include <filesystem>
#include <string>

namespace earmark {

/// In lower case, with its dot. Empty if what follows the dot could not name a format, as in "Vol. 2".
std::string extension_of(const std::filesystem::path& path);

}  // namespace earmark
