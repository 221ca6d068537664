#include "playlist/read_m3u.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "earmark/text.hpp"
#include "library/kinds.hpp"
#include "library/walk.hpp"
#include "os/charset.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "playlist/entries.hpp"

namespace earmark::playlist {
namespace {

namespace fs = std::filesystem;

constexpr auto npos = std::string::npos;
constexpr std::size_t largest_playlist = 64 << 20;  // bytes
constexpr std::string_view start_option = "#EXTVLCOPT:start-time=";

/// The same for names that Windows and macOS take for one, but for the case of letters beyond ASCII.
std::string loosely(std::string_view name) {
  auto key = composed(name);
  for (char& c : key) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return key;
}

/// iTunes ends a line with a carriage return alone.
std::vector<std::string> lines_of(std::string text) {
  std::ranges::replace(text, '\r', '\n');
  auto lines = split(text, '\n');
  for (auto& line : lines) line = std::string(trimmed(line));
  return lines;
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

  /// For a line that names nothing here. It stays as it is, unless that would change its meaning elsewhere.
  Listed lost(const std::string& line) const {
    if (is_stream_url(line)) return {.name = line, .problem = "it is a stream, not a file"};
    const auto path = on_this_machine(loosely(line).starts_with("file:") ? path_in_url(line) : line);
    if (has_drive(path) || path.starts_with("//")) {
      return {.name = line, .problem = "it is a path on Windows; map its folder to the one on this machine"};
    }
    return {.name = (bases_[0] / path).lexically_normal(), .problem = "there is no such file"};
  }

 private:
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
    constexpr std::string_view mpd_track = "/track";
    const auto mark = line.rfind('#');
    if (const auto file = mark == npos ? std::nullopt : file_named(line.substr(0, mark))) {
      const auto fragment = line.substr(mark);
      if (fragment.starts_with("#t=")) return Listed{.name = *file, .start = number_at<double>(fragment, 3)};
      if (library::entry_in(line) != 0) return Listed{.name = file->native() + fragment};
      if (fragment.starts_with("#/../")) return part_named(file->parent_path() / fragment.substr(5));
    }
    const auto track = line.rfind(mpd_track);
    if (track == npos || !library::is_cue_sheet(line.substr(0, track))) return {};
    const auto sheet = file_named(line.substr(0, track));
    if (!sheet) return {};
    return Listed{.name = *sheet, .place = number_at<int>(line, track + mpd_track.size())};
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

void check_is_m3u(std::string_view text) {
  const auto start = loosely(trimmed(text.substr(0, 16)));
  if (text.find('\0') != npos || start.starts_with("<?xml") || start.starts_with("[playlist]")) {
    throw Error("it is neither a folder nor an M3U playlist");
  }
}

}  // namespace

std::vector<Listed> read_m3u(const PlaylistRequest& request) {
  const auto bytes = naming(request.from, [&] { return read_file(request.from, largest_playlist); });
  const auto text = to_utf8(bytes);
  naming(request.from, [&] { check_is_m3u(text); });
  const auto lines = lines_of(text);
  // The names on disk may be in the playlist's own encoding, and that may have been misjudged.
  auto raw_lines = lines_of(bytes);
  if (is_utf16(bytes) || raw_lines.size() != lines.size()) raw_lines = lines;

  Finder finder(request);
  std::vector<Listed> entries;
  std::optional<double> start;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto& line = lines[i];
    if (line.starts_with(start_option)) start = number_at<double>(line, start_option.size());
    if (line.empty()) continue;
    if (line.starts_with('#')) {
      // foobar2000 and others list a file such as "#1 Crush.mp3" as it is.
      const bool may_be_file = !line.starts_with("#EXT") && line.find('.') != npos;
      if (auto entry = may_be_file ? finder.find(line) : std::nullopt) entries.push_back(std::move(*entry));
      continue;
    }
    auto entry = finder.find(line);
    if (!entry && raw_lines[i] != line) entry = finder.find(raw_lines[i]);
    if (!entry && !is_utf8(raw_lines[i])) {
      entry = finder.find(os::from_charset(raw_lines[i], "WINDOWS-1252").value_or(line));
    }
    if (entry && !entry->start) entry->start = start;
    entries.push_back(entry ? *entry : finder.lost(line));
    start.reset();
  }
  return entries;
}

}  // namespace earmark::playlist
