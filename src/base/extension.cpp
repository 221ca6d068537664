#include "base/extension.hpp"

#include <algorithm>
#include <cctype>

namespace earmark {

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const bool has_letter = std::ranges::any_of(extension, [](char c) { return c >= 'a' && c <= 'z'; });
  const bool has_space = extension.find(' ') != std::string::npos;
  return has_letter && !has_space ? extension : "";
}

}  // namespace earmark
