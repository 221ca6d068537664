#pragma once

#include <filesystem>
#include <string_view>

#pragma GCC visibility push(default)

namespace earmark {

/// Where a file that is installed with the library lies, such as "genre.model".
std::filesystem::path resource_path(std::string_view name);

}  // namespace earmark

#pragma GCC visibility pop
