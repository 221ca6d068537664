#include "base/locate.hpp"

#include <algorithm>

#include "base/path_text.hpp"
#include "earmark/text.hpp"

namespace earmark {
namespace {

bool exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace

std::string file_of(const std::string& name) {
  return entry_in(name) != 0 && !exists(name) ? std::string(without_entry(name)) : name;
}

std::string locate(const std::filesystem::path& folder, const std::string& cell) {
  if (std::string name = folder / cell; exists(file_of(name))) return name;
  auto slashed = cell;
  std::ranges::replace(slashed, '\\', '/');
  for (const auto& spelling : {slashed, composed(slashed), decomposed(slashed)}) {
    if (std::string name = folder / spelling; exists(file_of(name))) return name;
  }
  return folder / cell;
}

}  // namespace earmark
