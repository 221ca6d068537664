#include "playlist/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/percent.hpp"
#include "collection/paths.hpp"
#include "earmark/text.hpp"

namespace earmark::playlist {
namespace {

/// The one for the deepest folder that holds the file.
const PathMap* map_for(const std::string& path, const Style& style) {
  const PathMap* best = nullptr;
  for (const auto& map : style.maps) {
    const bool is_deeper = best == nullptr || map.from.native().size() > best->from.native().size();
    if (is_deeper && collection::is_within(path, map.from.native())) best = &map;
  }
  return best;
}

/// Only the unreserved characters of RFC 3986, the slashes and a drive's colon stay as they are.
std::string url_of(const std::string& path, std::string_view host) {
  const auto encoded = [](std::string_view text) {
    return percent_encoded(text, [](unsigned char byte) {
      return byte >= 0x80 || (std::isalnum(byte) == 0 && !is_one_of(byte, "-._~/"));
    });
  };
  if (has_drive(path))
    return fmt::format("file://{}/{}:{}", host, path[0], encoded(with_slashes(path.substr(2))));
  if (is_on_windows(path)) return fmt::format("file://{}{}", host, encoded(with_slashes(path)));
  return path.starts_with('/') ? fmt::format("file://{}{}", host, encoded(path)) : encoded(path);
}

}  // namespace

bool has_drive(std::string_view path) {
  const bool starts_so =
      path.size() > 1 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 && path[1] == ':';
  return starts_so && (path.size() == 2 || path[2] == '/' || path[2] == '\\');
}

bool is_on_windows(std::string_view path) { return has_drive(path) || path.starts_with("\\\\"); }

bool is_stream_url(std::string_view line) {
  const auto colon = line.find("://");
  if (colon == std::string_view::npos || colon < 2 || line.find('/') < colon) return false;
  return folded(line.substr(0, colon)) != "file";
}

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::string styled_path(const std::filesystem::path& path, const Style& style) {
  if (const auto* map = map_for(path, style)) {
    const bool is_windows = is_on_windows(map->to);
    auto mapped = map->to.substr(0, map->to.find_last_not_of("/\\") + 1);
    mapped += '/' + path.lexically_relative(map->from).native();
    if (is_windows) std::ranges::replace(mapped, '/', '\\');
    return mapped;
  }
  std::string from_base = path.lexically_relative(style.base);
  if (style.kind == PathStyle::Kind::absolute || from_base.empty()) return path;
  if (style.kind == PathStyle::Kind::automatic && from_base.starts_with("../")) return path;
  return from_base;
}

std::string location_of(const Track& track, const Style& style, std::string_view host) {
  const bool is_url = is_stream_url(track.path) || track.path.starts_with("file:/");
  return is_url ? track.path : url_of(styled_path(track.path, style), host);
}

std::vector<std::string> notes_on_maps(const Playlist& playlist, const Style& style) {
  std::vector<std::string> notes;
  if (style.maps.empty()) return notes;
  for (const auto& track : playlist.songs) {
    if (!track.path.starts_with('/') || map_for(track.path, style) != nullptr) continue;
    notes.push_back(track.path + ": it is in no mapped folder, so it keeps this machine's path");
  }
  return notes;
}

}  // namespace earmark::playlist
