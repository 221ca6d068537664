#include "playlist/read_m3u.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/encoding.hpp"
#include "base/path_text.hpp"
#include "base/percent.hpp"
#include "earmark/text.hpp"
#include "library/kinds.hpp"
#include "os/charset.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "playlist/entries.hpp"

namespace earmark::playlist {
namespace {

namespace fs = std::filesystem;

constexpr auto npos = std::string::npos;
constexpr std::size_t largest_playlist = 64 << 20;  // bytes
constexpr std::size_t most_entries = 200'000;
constexpr std::size_t longest_line = 16 << 10;    // bytes: room for any path, even with percent signs
constexpr std::string_view padding("\0\x1a", 2);  // which may follow the last line; DOS ended a file so
constexpr std::string_view start_option = "#EXTVLCOPT:start-time=";

/// The same for names that Windows and macOS take for one, but for the case of letters beyond ASCII.
std::string loosely(std::string_view name) {
  auto key = composed(name);
  for (char& c : key) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return key;
}

/// Takes the first line off `text`. iTunes ends one with a carriage return alone.
std::string take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return std::string(trimmed(line));
}

template <class Number>
Number number_at(std::string_view text, std::size_t at) {
  Number number = 0;
  std::from_chars(text.data() + at, text.data() + text.size(), number);
  return number;
}

/// The path of a `file:` URL, or of a line that VLC has percent-encoded.
std::string path_in_url(std::string_view url) {
  for (const std::string_view start : {"file://localhost", "file://", "file:"}) {
    if (loosely(url.substr(0, start.size())) != start) continue;
    url.remove_prefix(start.size());
    if (url.starts_with('/') && has_drive(url.substr(1))) url.remove_prefix(1);
    break;
  }
  return percent_decoded(url);
}

/// Finds the files that lines name.
class Finder {
 public:
  explicit Finder(const PlaylistRequest& request)
      : maps_(request.maps), bases_{os::real_folder(request.from.parent_path())} {
    if (!request.root.empty()) bases_.insert(bases_.begin(), os::real_folder(request.root));
    bases_.push_back(os::real_path(request.from).parent_path());  // if the playlist is a link
  }

  std::optional<Listed> find(const std::string& line) {
    if (const auto path = file_named(line)) return Listed{.name = *path};
    return part_named(line);
  }

  /// The names on disk may be in the playlist's own encoding, and that may have been misjudged.
  Listed find_in_any_encoding(const std::string& line, const std::string& raw_line) {
    auto entry = find(line);
    if (!entry && raw_line != line) entry = find(raw_line);
    if (!entry && !is_utf8(raw_line)) entry = find(os::from_charset(raw_line, "WINDOWS-1252").value_or(line));
    return entry ? *entry : lost(line);
  }

 private:
  /// For a line that names nothing here. It stays as it is, unless that would change its meaning elsewhere.
  Listed lost(const std::string& line) const {
    if (is_stream_url(line)) return {.name = line, .problem = "it is a stream, not a file"};
    const auto path = on_this_machine(loosely(line).starts_with("file:") ? path_in_url(line) : line);
    if (has_drive(path) || path.starts_with("//")) {
      return {.name = line, .problem = "it is a path on Windows; map its folder to the one on this machine"};
    }
    return {.name = (bases_[0] / path).lexically_normal(), .problem = "there is no such file"};
  }

  std::optional<fs::path> file_named(const std::string& line) {
    std::vector<std::string> spellings = {line, on_this_machine(line), on_this_machine(path_in_url(line))};
    if (line.size() > 2 && line.front() == '"' && line.back() == '"') {
      spellings.push_back(on_this_machine(line.substr(1, line.size() - 2)));
    }
    std::erase_if(spellings, [](const std::string& path) { return path.empty() || path.find('\0') != npos; });
    for (const auto find : {&Finder::exactly, &Finder::nearly}) {
      for (const auto& path : spellings) {
        for (const auto& base : bases_) {
          if (auto found = (this->*find)(base / path)) return found;
        }
      }
    }
    return {};
  }

  /// A track of a cue sheet, as Earmark and MPD name it.
  std::optional<Listed> part_named(const std::string& line) {
    constexpr std::string_view time_mark = "#t=";
    constexpr std::string_view beside_mark = "#/../";
    const auto mark = line.rfind('#');
    if (const auto file = mark == npos ? std::nullopt : file_named(line.substr(0, mark))) {
      const auto fragment = line.substr(mark);
      if (fragment.starts_with(time_mark)) {
        return Listed{.name = *file, .start = number_at<double>(fragment, time_mark.size())};
      }
      if (entry_in(line) != 0) return Listed{.name = file->native() + fragment};
      if (fragment.starts_with(beside_mark)) {
        return mpd_track_named(file->parent_path() / fragment.substr(beside_mark.size()));
      }
    }
    return mpd_track_named(line);
  }

  std::optional<Listed> mpd_track_named(const std::string& line) {
    constexpr std::string_view mpd_track = "/track";
    const auto track = line.rfind(mpd_track);
    if (track == npos || !library::is_cue_sheet(line.substr(0, track))) return {};
    const auto sheet = file_named(line.substr(0, track));
    const int place = number_at<int>(line, track + mpd_track.size());
    if (!sheet || place < 1) return {};
    return Listed{.name = *sheet, .place = place};
  }

  /// With slashes, and the maps taken backwards.
  std::string on_this_machine(const std::string& spelling) const {
    const auto path = with_slashes(spelling);
    std::string mapped = path;
    std::size_t longest = 0;
    for (const auto& map : maps_) {
      auto folder = with_slashes(map.to);
      if (!folder.ends_with('/')) folder += '/';
      if (folder.size() <= longest || loosely(path.substr(0, folder.size())) != loosely(folder)) continue;
      longest = folder.size();
      mapped = os::real_folder(map.from).native() + path.substr(longest);
    }
    return mapped;
  }

  std::optional<fs::path> exactly(const fs::path& path) {
    std::error_code ignored;
    if (fs::exists(path, ignored)) return path;
    return {};
  }

  /// In another letter case, or another of Unicode's forms.
  std::optional<fs::path> nearly(const fs::path& path) {
    fs::path found;
    for (const auto& part : path) {
      if (exactly(found / part)) {
        found /= part;
        continue;
      }
      const auto [folder, is_new] = folders_.try_emplace(found);
      auto& names = folder->second;
      if (is_new) {
        failure_of([&] {
          for (const auto& name : os::names_in(found)) names.emplace(loosely(name), name);
        });
      }
      const auto key = loosely(part.native());
      if (names.count(key) != 1) return {};
      found /= names.find(key)->second;
    }
    return exactly(found);
  }

  const std::vector<PathMap>& maps_;
  std::vector<fs::path> bases_;
  std::map<fs::path, std::multimap<std::string, std::string>> folders_;  ///< their names, by `loosely`
};

/// XSPF, Rekordbox's and Windows Media's playlists are XML, with or without a declaration.
void check_is_m3u(std::string_view text) {
  const auto start = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  auto rest = text.substr(start);
  const auto first = loosely(take_line(rest));
  const bool is_xml = first.starts_with('<') && (first.ends_with('>') || text.find("</") != npos);
  if (text.find('\0') != npos || is_xml || first == "[playlist]") {
    throw Error("it is neither a folder nor an M3U playlist");
  }
}

/// foobar2000 and others list a file such as "#1 Crush.mp3" as it is.
bool may_be_file(const std::string& comment) {
  return !comment.starts_with("#EXT") && comment.find('.') != npos && comment.size() <= longest_line;
}

}  // namespace

std::vector<Listed> parse_m3u(std::string_view bytes, const PlaylistRequest& request) {
  auto whole_text = to_utf8(bytes);
  whole_text.erase(whole_text.find_last_not_of(padding) + 1);
  std::string_view text = whole_text;
  check_is_m3u(text);
  if (is_utf16(bytes)) bytes = text;

  Finder finder(request);
  std::vector<Listed> entries;
  std::optional<double> start;
  while (!text.empty()) {
    const auto line = take_line(text);
    const auto raw_line = take_line(bytes);
    if (line.starts_with(start_option)) start = number_at<double>(line, start_option.size());
    if (line.empty() || (line.starts_with('#') && !may_be_file(line))) continue;
    if (line.size() > longest_line) throw Error("it has a line that is longer than any file's name");
    auto entry = line.starts_with('#') ? finder.find(line) : finder.find_in_any_encoding(line, raw_line);
    if (!entry) continue;
    if (entries.size() == most_entries) throw Error(fmt::format("it has over {} entries", most_entries));
    if (!entry->start) entry->start = start;
    start.reset();
    entries.push_back(std::move(*entry));
  }
  return entries;
}

std::vector<Listed> read_m3u(const PlaylistRequest& request) {
  return naming(request.from, [&] { return parse_m3u(read_file(request.from, largest_playlist), request); });
}

}  // namespace earmark::playlist
