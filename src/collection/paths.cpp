#include "collection/paths.hpp"

#include <algorithm>

#include "base/path_text.hpp"
#include "library/walk.hpp"

namespace earmark::collection {

namespace fs = std::filesystem;

bool is_there(const std::string& path) { return os::Stamp::of(path).has_value(); }

bool is_within(std::string_view path, std::string_view folder) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

Excludes::Excludes(const Settings& settings) : settings_(settings) {
  for (const auto& pattern : settings.excludes) {
    std::error_code failure;
    const auto path = fs::canonical(pattern, failure);
    if (!failure) real_paths_.push_back(path);
  }
}

bool Excludes::match(const std::string& real_path) const {
  if (settings_.excludes.empty()) return false;
  for (auto path = real_path; !path.empty(); path.resize(parent_of(path).size())) {
    if (library::is_excluded(path, settings_)) return true;
  }
  return std::ranges::any_of(real_paths_, [&](const auto& folder) { return is_within(real_path, folder); });
}

}  // namespace earmark::collection
