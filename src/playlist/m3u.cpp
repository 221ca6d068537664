#include "playlist/m3u.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "earmark/error.hpp"
#include "earmark/text.hpp"

namespace earmark::playlist {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Readers trim a line, skip one that starts with '#', and take "Live: 1975" for a URL of the scheme "Live".
std::string line_of(const std::string& path) {
  const bool has_scheme = path.find(':') < path.find('/');
  return is_blank(path[0]) || path[0] == '#' || has_scheme ? "./" + path : path;
}

/// VLC decodes a line if each of its percent signs has two hexadecimal digits after it.
bool looks_percent_encoded(const std::string& line) {
  const auto is_hex = [&](std::size_t at) {
    return std::isxdigit(static_cast<unsigned char>(line[at])) != 0;
  };
  for (auto at = line.find('%'); at != npos; at = line.find('%', at + 1)) {
    if (!is_hex(at + 1) || !is_hex(at + 2)) return false;
  }
  return line.find('%') != npos;
}

/// VLC reads each line as a URL, and other players as a path, so no spelling of these suits both.
std::string_view why_vlc_misses(const std::string& line) {
  if (!is_utf8(line)) return "its name is not UTF-8, so VLC will not play it from M3U; it will from XSPF";
  if (line.find_first_of("?#") == npos && !looks_percent_encoded(line)) return {};
  return "VLC takes its name for a URL, and will not play it from M3U; it will from XSPF";
}

std::string_view why_mpd_misses(std::string_view line) {
  const auto is_space_by_slash = [](char a, char b) {
    return (a == '/' && is_blank(b)) || (is_blank(a) && b == '/');
  };
  if (std::ranges::adjacent_find(line, is_space_by_slash) == line.end()) return {};
  return "a part of its path starts or ends with a space, so MPD will skip it";
}

}  // namespace

bool fits_a_line(std::string_view path) {
  return !path.empty() && path.find_first_of("\r\n") == npos && !is_blank(path.back());
}

Text to_m3u(const Playlist& playlist, const PathStyle& style) {
  Text text{.bytes = fmt::format("{}\n", playlist_start)};
  if (!playlist.name.empty()) text.bytes += fmt::format("#PLAYLIST:{}\n", printable(playlist.name));
  for (const auto& track : playlist.songs) {
    if (!fits_a_line(track.path)) throw Error(track.path + ": M3U cannot hold this name");
    const auto line = line_of(styled_path(track.path, style));
    text.bytes += fmt::format("#EXTINF:{},{}\n", std::llround(track.seconds), printable(display_name(track)));
    text.bytes += line + '\n';
    for (const auto why : {why_vlc_misses(line), why_mpd_misses(line)}) {
      if (!why.empty()) text.notes.push_back(fmt::format("{}: {}", track.path, why));
    }
  }
  return text;
}

}  // namespace earmark::playlist
