#include "library/cue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/encoding.hpp"
#include "earmark/text.hpp"
#include "library/cue_sheet.hpp"
#include "library/kinds.hpp"
#include "os/files.hpp"
#include "tagfile/embedded_sheet.hpp"

namespace earmark::library {
namespace {

constexpr std::size_t largest_sheet = 1 << 20;  // bytes
constexpr std::size_t most_entries = 999;       // in one file

/// Less than this before the first track is only a gap.
constexpr double shortest_hidden_track = 10;  // seconds

using Tracks = std::vector<CueSheet::Track>;

void refuse(Division& division, std::string problem) {
  division.entries.clear();
  division.problem = std::move(problem);
}

/// Why the entries' times cannot be right, if they cannot.
std::optional<std::string> fault_in(const Tracks& audio) {
  if (audio.size() > most_entries) return fmt::format("it has more than {} tracks", most_entries);
  for (std::size_t i = 0; i < audio.size(); ++i) {
    if (!audio[i].start) return fmt::format("track {} has no valid time", i + 1);
    if (i > 0 && *audio[i].start <= *audio[i - 1].start) {
      return fmt::format("track {} starts no later than track {}", i + 1, i);
    }
  }
  return {};
}

/// How a file with these tracks is divided. Nothing if it has fewer than two of audio.
std::optional<Division> division_by(const CueSheet& sheet, const Tracks& tracks) {
  Tracks audio = tracks;
  std::erase_if(audio, [](const auto& track) { return !track.is_audio; });
  if (audio.size() < 2) return {};
  Division division{.album = sheet.title, .genre = sheet.genre};
  if (auto fault = fault_in(audio)) {
    refuse(division, *fault);
    return division;
  }

  auto& entries = division.entries;
  if (tracks.front().is_audio && *tracks.front().start >= shortest_hidden_track) {
    entries.push_back(
        {.number = static_cast<int>(audio.size()) + 1, .artist = sheet.performer, .title = "Hidden track"});
  }
  int number = 0;
  for (const auto& track : tracks) {
    // A data track is no entry, but it too ends the one before.
    if (!entries.empty() && entries.back().end == 0 && track.start > entries.back().start) {
      entries.back().end = *track.start;
    }
    if (!track.is_audio) continue;
    entries.push_back({.number = ++number,
                       .start = *track.start,
                       .artist = track.performer.empty() ? sheet.performer : track.performer,
                       .title = track.title});
  }
  return division;
}

bool has_audio(const Tracks& tracks) { return std::ranges::any_of(tracks, &CueSheet::Track::is_audio); }

std::vector<Tracks> tracks_by_file(const CueSheet& sheet) {
  std::vector<Tracks> tracks(sheet.files.size());
  for (const auto& track : sheet.tracks) tracks[track.file].push_back(track);
  return tracks;
}

/// How a file was found from a sheet, the surest way first.
enum class Match { name, name_in_any_case, stem, stem_in_ascii, sheet_name };

std::string_view without_folder(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }
std::string_view without_extension(std::string_view name) { return name.substr(0, name.rfind('.')); }

/// What is left of a name in whatever code page it is read: each run of other characters becomes a "?".
std::string in_ascii(std::string_view name) {
  std::string ascii;
  for (const unsigned char byte : composed(name)) {
    if (byte < 0x80 && byte != '?') {
      ascii += static_cast<char>(std::tolower(byte));
    } else if (!ascii.ends_with('?')) {
      ascii += '?';
    }
  }
  return ascii;
}

/// What a name must share with another to match it in this way.
std::string key_of(Match match, std::string_view name) {
  if (match == Match::name) return std::string(name);
  if (match == Match::name_in_any_case) return folded(name);
  if (match == Match::stem_in_ascii) return in_ascii(without_extension(name));
  return folded(without_extension(name));
}

/// Finds the audio files that sheets mean. A WAV has often become a FLAC since its sheet was written, and the
/// name inside may be stale or in a code page that was not recognised.
class Folder {
 public:
  struct Found {
    Match match = Match::name;
    std::vector<std::string> names;
  };

  Folder(const std::string& path, const std::vector<std::string>& names) : path_(path), names_(names) {}

  std::string path_of(const std::string& name) const { return (path_ / name).string(); }

  /// By the name in a FILE line.
  Found named(const std::string& written, bool is_unicode) {
    for (const auto match : {Match::name, Match::name_in_any_case, Match::stem}) {
      if (auto names = audio_files(match, without_folder(written)); !names.empty()) return {match, names};
    }
    if (is_unicode && written.find('?') == std::string::npos) return {};
    auto names = audio_files(Match::stem_in_ascii, without_folder(written));
    const auto is_like_first = [&](const auto& name) {
      return without_extension(name) == without_extension(names.front());
    };
    if (!std::ranges::all_of(names, is_like_first)) return {};
    return {Match::stem_in_ascii, names};
  }

  /// By the sheet's own name, which is Album.cue or Album.flac.cue.
  Found named_like(const std::string& sheet) {
    auto names = audio_files(Match::name, without_extension(sheet));
    if (names.empty()) names = audio_files(Match::stem, sheet);
    return {Match::sheet_name, names};
  }

  /// Whether a FILE line's relative path leads to a file in another folder, and so not to one of the same
  /// name in this.
  bool leads_elsewhere(std::string written) const {
    std::ranges::replace(written, '\\', '/');
    if (written.starts_with('/') || written.find('/') == std::string::npos) return false;
    const auto target = path_ / written;
    std::error_code ignored;
    return std::filesystem::is_regular_file(target, ignored) &&
           !std::filesystem::equivalent(target.parent_path(), path_, ignored);
  }

 private:
  std::vector<std::string> audio_files(Match match, std::string_view like) {
    auto& index = indexes_[match];
    if (index.empty()) {
      for (const auto& name : names_) index[key_of(match, name)].push_back(name);
    }
    const auto found = index.find(key_of(match, like));
    if (found == index.end()) return {};
    auto names = found->second;
    std::erase_if(names, [&](const auto& name) {
      return is_clutter(name) || medium_of(path_of(name)) != features::Medium::audio;
    });
    return names;
  }

  std::filesystem::path path_;
  const std::vector<std::string>& names_;
  std::map<Match, std::map<std::string, std::vector<std::string>>> indexes_;  ///< each made when first needed
};

/// One sheet's word on one file.
struct Claim {
  std::string name;
  Match match = Match::name;
  bool is_unicode = false;
  Division division;

  /// Of two sheets for one file, that with the lower rank is followed.
  auto rank() const { return std::tuple(!division.problem.empty(), match, !is_unicode); }
};

std::vector<Claim> claims_of(Folder& folder, const std::string& sheet_name) {
  std::vector<Claim> claims;
  bool is_unicode = false;
  const auto claim = [&](const Folder::Found& found, Division division) {
    division.sheet = folder.path_of(sheet_name);
    for (const auto& name : found.names) {
      claims.push_back({.name = name, .match = found.match, .is_unicode = is_unicode, .division = division});
    }
  };

  std::string bytes;
  if (const auto failure =
          failure_of([&] { bytes = read_file(folder.path_of(sheet_name), largest_sheet); })) {
    claim(folder.named_like(sheet_name), {.problem = "it cannot be read: " + *failure});
    return claims;
  }
  if (!is_utf16(bytes)) std::erase(bytes, '\0');  // padding, or UTF-16 without its mark
  is_unicode = is_utf16(bytes) || is_utf8(bytes);
  const auto sheet = parse_cue_sheet(to_utf8(bytes));
  const auto tracks = tracks_by_file(sheet);
  const bool has_one_image = std::ranges::count_if(tracks, has_audio) == 1;
  for (std::size_t i = 0; i < sheet.files.size(); ++i) {
    const auto division = division_by(sheet, tracks[i]);
    if (!division || folder.leads_elsewhere(sheet.files[i])) continue;
    auto found = folder.named(sheet.files[i], is_unicode);
    if (found.names.empty() && has_one_image) found = folder.named_like(sheet_name);
    claim(found, *division);
  }
  return claims;
}

}  // namespace

std::map<std::string, Division> divisions_in(const std::string& path, const std::vector<std::string>& names) {
  Folder folder(path, names);
  std::vector<Claim> claims;
  for (const auto& name : names) {
    if (!is_cue_sheet(name) || is_clutter(name)) continue;
    std::ranges::move(claims_of(folder, name), std::back_inserter(claims));
  }
  std::ranges::stable_sort(claims, {}, &Claim::rank);
  std::map<std::string, Division> divisions;
  for (auto& claim : claims) divisions.try_emplace(claim.name, std::move(claim.division));
  return divisions;
}

std::optional<Division> embedded_division(const tagfile::Source& file) {
  const auto embedded = tagfile::embedded_sheet(file);
  const auto sheet = parse_cue_sheet(to_utf8(embedded.text));
  // Some rippers give each track's file the whole disc's sheet, which then names them all.
  std::optional<Division> by_text;
  const auto tracks = tracks_by_file(sheet);
  if (std::ranges::count_if(tracks, has_audio) == 1) {
    by_text = division_by(sheet, *std::ranges::find_if(tracks, has_audio));
  }
  if (by_text && by_text->problem.empty()) return by_text;

  Tracks untitled;
  for (const auto& track : embedded.block)
    untitled.push_back({.is_audio = track.is_audio, .start = track.start});
  const auto by_block = division_by({}, untitled);
  return by_block ? by_block : by_text;
}

void check_times(Division& division, double seconds) {
  auto& entries = division.entries;
  const auto late = std::ranges::find_if(entries, [&](const auto& entry) { return entry.start >= seconds; });
  if (late != entries.end()) {
    refuse(division, fmt::format("track {} starts at {:.1f} s, but the file has {:.1f} s", late->number,
                                 late->start, seconds));
  } else if (!entries.empty() && entries.back().end >= seconds) {
    entries.back().end = 0;  // the data track that follows was not ripped
  }
}

}  // namespace earmark::library
