#include "playlist/cue.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iomanip>
#include <sstream>

#include "earmark/text.hpp"
#include "os/files.hpp"

namespace earmark::playlist {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_sheet = 1 << 20;  // bytes
constexpr double frames_a_second = 75;          // of a CD

/// Whether a sheet's time, such as 07:01:22, is this many seconds.
bool is_time(const std::string& text, double seconds) {
  std::istringstream parts(text);
  double minute = 0;
  double second = 0;
  double frame = 0;
  char colon = 0;
  parts >> minute >> colon >> second >> colon >> frame;
  return !parts.fail() && std::abs((60 * minute + second - seconds) * frames_a_second + frame) < 0.5;
}

/// The entry's place among the sheet's tracks, from 1, or 0. Earmark's own reader forgives much that MPD's
/// does not, and numbers each file apart, so this reads as MPD does: bytes and names just as they stand.
int place_for_mpd(const std::string& sheet, const Track& entry) {
  const auto folder = fs::path(entry.cue_sheet).parent_path();
  bool is_its_file = false;
  bool is_audio_track = false;
  int place = 0;
  for (const auto& line : split(sheet, '\n')) {
    std::istringstream words{std::string(trimmed(line))};
    std::string command;
    std::string first;
    std::string second;
    words >> command >> std::quoted(first, '"', '\0') >> second;
    if (command == "FILE") {
      const bool is_sound = second == "WAVE" || second == "MP3" || second == "AIFF" || second == "FLAC";
      std::error_code ignored;
      is_its_file = is_sound && fs::equivalent(folder / first, entry.path, ignored);
      is_audio_track = false;
    } else if (command == "TRACK") {
      is_audio_track = second == "AUDIO";
      if (is_audio_track) ++place;
    } else if (command == "INDEX" && first == "01" && is_its_file && is_audio_track) {
      if (is_time(second, entry.start)) return place;
    }
  }
  return 0;
}

}  // namespace

fs::path mpd_path_of(const fs::path& sheet, int place) { return sheet / fmt::format("track{:04}", place); }

std::optional<fs::path> mpd_path_of(const Track& entry) {
  if (entry.cue_sheet.empty()) return {};
  std::string sheet;
  if (failure_of([&] { sheet = read_file(entry.cue_sheet, largest_sheet); })) return {};
  const int place = place_for_mpd(sheet, entry);
  if (place == 0) return {};
  return mpd_path_of(entry.cue_sheet, place);
}

std::vector<std::string> vlc_options_of(const Track& track) {
  if (track.number == 0) return {};
  return {fmt::format("start-time={:.3f}", track.start),
          fmt::format("stop-time={:.3f}", track.start + track.seconds)};
}

std::string time_fragment_of(const Track& track) {
  if (track.number == 0) return {};
  return fmt::format("#t={:.3f},{:.3f}", track.start, track.start + track.seconds);
}

}  // namespace earmark::playlist
