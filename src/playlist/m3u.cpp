#include "playlist/m3u.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "earmark/error.hpp"
#include "earmark/text.hpp"
#include "playlist/cue.hpp"

namespace earmark::playlist {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Readers trim a line, skip one that starts with '#', and take "Live: 1975" for a URL of the scheme "Live".
std::string line_of(const std::string& path) {
  const bool has_scheme = path.find(':') < path.find('/') && !is_on_windows(path);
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

std::string_view why_mpd_misses(std::string_view line) {
  const auto is_space_by_slash = [](char a, char b) {
    return (a == '/' && is_blank(b)) || (is_blank(a) && b == '/');
  };
  if (std::ranges::adjacent_find(line, is_space_by_slash) == line.end()) return {};
  return "a part of its path starts or ends with a space, so MPD will skip it";
}

struct Line {
  std::string text;
  std::string_view trouble;  ///< which player will miss the track, and why
};

Line line_for_cue_entry(const Track& entry, const Style& style) {
  const auto file = line_of(styled_path(entry.path, style));
  const auto mpd_path = mpd_path_of(entry);
  if (!mpd_path) {
    return {.text = file + time_fragment_of(entry),
            .trouble = "MPD will skip it, as it finds no such track in a cue sheet beside the file"};
  }
  const auto vlc_trouble = why_vlc_misses(file);
  if (is_on_windows(file))
    return {.text = file + time_fragment_of(entry), .trouble = vlc_trouble};  // no MPD there
  if (!vlc_trouble.empty() || style.is_from_music_folder)
    return {.text = line_of(styled_path(*mpd_path, style)), .trouble = vlc_trouble};

  // One line serves both. VLC reads up to the '#', and MPD takes away each name that stands before a "..".
  const auto from_file = mpd_path->lexically_relative(std::filesystem::path(entry.path).parent_path());
  return {.text = fmt::format("{}#/../{}", file, from_file.native())};
}

Line line_for(const Track& track, const Style& style) {
  if (!track.path.starts_with('/') && track.status == Status::error)
    return {.text = track.path};  // as it was listed
  if (track.number > 0) return line_for_cue_entry(track, style);
  const auto file = line_of(styled_path(track.path, style));
  return {.text = file, .trouble = why_vlc_misses(file)};
}

}  // namespace

std::string_view why_vlc_misses(const std::string& line) {
  if (!is_utf8(line)) return "its name is not UTF-8, so VLC will not play it from M3U; it will from XSPF";
  if (line.find_first_of("?#") == npos && !looks_percent_encoded(line)) return {};
  return "VLC takes its name for a URL, and will not play it from M3U; it will from XSPF";
}

bool fits_a_line(std::string_view path) {
  constexpr std::string_view line_ends("\r\n\0", 3);
  return !path.empty() && path.find_first_of(line_ends) == npos && !is_blank(path.back());
}

Text to_m3u(const Playlist& playlist, const Style& style) {
  Text text{.bytes = fmt::format("{}\n", playlist_start)};
  if (!playlist.name.empty()) text.bytes += fmt::format("#PLAYLIST:{}\n", printable(playlist.name));
  for (const auto& track : playlist.songs) {
    if (!fits_a_line(track.path)) throw Error(track.path + ": M3U cannot hold this name");
    const auto line = line_for(track, style);
    text.bytes += fmt::format("#EXTINF:{},{}\n", std::llround(track.seconds), printable(display_name(track)));
    for (const auto& option : vlc_options_of(track)) text.bytes += fmt::format("#EXTVLCOPT:{}\n", option);
    text.bytes += line.text + '\n';
    for (const auto why : {line.trouble, why_mpd_misses(line.text)}) {
      if (!why.empty()) text.notes.push_back(fmt::format("{}: {}", name_of(track), why));
    }
  }
  return text;
}

}  // namespace earmark::playlist
