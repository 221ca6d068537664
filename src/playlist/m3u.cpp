#include "playlist/m3u.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "earmark/error.hpp"
#include "earmark/text.hpp"

namespace earmark::m3u {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

std::string entry_of(const std::filesystem::path& path, const PathStyle& style) {
  using enum PathStyle::Kind;
  const std::string from_base = path.lexically_relative(style.base);
  if (style.kind == absolute || from_base.empty()) return path;
  if (from_base.starts_with("../")) return style.kind == relative ? from_base : path.native();

  // Readers trim a line, and skip one that starts with '#'.
  return is_blank(from_base[0]) || from_base[0] == '#' ? "./" + from_base : from_base;
}

}  // namespace

bool can_list(std::string_view path) {
  return !path.empty() && path.find_first_of("\r\n") == std::string_view::npos && !is_blank(path.back());
}

std::string_view doubt_about(std::string_view path) {
  if (!is_utf8(path)) return "its name is not UTF-8, so some players will skip it";
  const auto space_by_slash = [](char a, char b) {
    return (a == '/' && is_blank(b)) || (is_blank(a) && b == '/');
  };
  if (std::ranges::adjacent_find(path, space_by_slash) == path.end()) return {};
  return "a part of its path starts or ends with a space, so MPD will skip it";
}

std::string text_of(const Playlist& playlist, const PathStyle& style) {
  auto text = fmt::format("{}\n", playlist_start);
  if (!playlist.name.empty()) text += fmt::format("#PLAYLIST:{}\n", printable(playlist.name));
  for (const auto& song : playlist.songs) {
    if (!can_list(song.path)) throw Error(song.path + ": a playlist cannot hold this name");
    text += fmt::format("#EXTINF:{},{}\n{}\n", std::llround(song.seconds), printable(display_name(song)),
                        entry_of(song.path, style));
  }
  return text;
}

std::string sealed(std::string_view text) {
  return fmt::format("{}#EARMARK:{:016x}\n", text, XXH64(text.data(), text.size(), 0));
}

bool is_sealed(std::string_view text) { return text == sealed(text.substr(0, text.rfind("#EARMARK:"))); }

}  // namespace earmark::m3u
