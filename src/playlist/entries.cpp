#include "playlist/entries.hpp"

namespace earmark::playlist {

std::string styled_path(const std::filesystem::path& path, const Style& style) {
  std::string from_base = path.lexically_relative(style.base);
  if (style.kind == PathStyle::Kind::absolute || from_base.empty()) return path;
  if (style.kind == PathStyle::Kind::automatic && from_base.starts_with("../")) return path;
  return from_base;
}

}  // namespace earmark::playlist
