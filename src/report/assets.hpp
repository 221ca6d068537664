#pragma once

#include <span>
#include <string>
#include <string_view>

namespace earmark::report {

/// A file of web/.
struct Asset {
  std::string_view name;  ///< its path from there
  std::string_view text;
};

/// cmake/Pages.cmake defines it.
std::span<const Asset> assets();

/// Throws if there is no such file.
std::string_view text_of(std::string_view name);

/// A module of web/ as one script, after all that it imports. Each import must be on one line and rename
/// nothing, and no two of the modules may have a top-level name in common.
std::string bundled(std::string_view module_name);

}  // namespace earmark::report
