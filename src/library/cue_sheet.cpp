#include "library/cue_sheet.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "earmark/text.hpp"

namespace earmark::library {
namespace {

constexpr std::string_view spaces = " \t";
constexpr char end_of_file = 0x1a;  // as DOS marked it

/// Takes the first word off `line`.
std::string_view take_word(std::string_view& line) {
  line = trimmed(line);
  const auto word = line.substr(0, line.find_first_of(" \t\""));
  line = trimmed(line.substr(word.size()));
  return word;
}

/// There is no way to escape a quotation mark, so a value runs to the last one in its line.
std::string unquoted(std::string_view value) {
  if (!value.starts_with('"')) return std::string(value);
  value.remove_prefix(1);
  return std::string(trimmed(value.substr(0, value.rfind('"'))));
}

/// The name in a FILE line, which the file's type follows.
std::string file_name(std::string_view value) {
  if (value.starts_with('"')) return unquoted(value);
  const auto last_space = value.find_last_of(spaces);
  const bool has_type = last_space != value.npos && value.find('.', last_space) == value.npos;
  return std::string(has_type ? trimmed(value.substr(0, last_space)) : value);
}

std::optional<unsigned> number_in(std::string_view word) {
  unsigned number = 0;
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number);
  if (parsed.ec != std::errc() || parsed.ptr != word.data() + word.size()) return {};
  return number;
}

/// From minutes:seconds:frames, where the minutes may pass 99.
std::optional<double> seconds_in(std::string_view time) {
  constexpr unsigned frames_a_second = 75;
  const auto parts = split(time, ':');
  if (parts.size() != 3) return {};
  const auto minutes = number_in(parts[0]);
  const auto seconds = number_in(parts[1]);
  const auto frames = number_in(parts[2]);
  if (!minutes || !seconds || !frames || *seconds >= 60 || *frames >= frames_a_second) return {};
  return *minutes * 60.0 + *seconds + static_cast<double>(*frames) / frames_a_second;
}

class Parser {
 public:
  void read(std::string_view line) {
    const auto command = folded(take_word(line));
    auto* track = sheet_.tracks.empty() ? nullptr : &sheet_.tracks.back();
    if (command == "file") {
      open_file(file_name(line));
    } else if (command == "track") {
      open_track(line);
    } else if (command == "index" && track) {
      read_index(*track, line);
    } else if (command == "title") {
      (track ? track->title : sheet_.title) = unquoted(line);
    } else if (command == "performer") {
      (track ? track->performer : sheet_.performer) = unquoted(line);
    } else if (command == "rem" && !track && folded(take_word(line)) == "genre") {
      sheet_.genre = unquoted(line);
    }
  }

  CueSheet finish() { return std::move(sheet_); }

 private:
  void open_file(const std::string& name) {
    const auto [place, is_new] = places_.emplace(name, sheet_.files.size());
    if (is_new) sheet_.files.push_back(name);
    file_ = place->second;
  }

  void open_track(std::string_view line) {
    if (!number_in(take_word(line))) return;
    if (sheet_.files.empty()) open_file("");  // an embedded sheet need not name its file
    const auto mode = folded(take_word(line));
    const bool is_data = mode.starts_with("mode") || mode.starts_with("cdi");
    sheet_.tracks.push_back({.is_audio = !is_data, .file = file_});
  }

  /// INDEX 00 begins the gap before a track, and may be in the file before. It stands only until INDEX 01
  /// comes.
  void read_index(CueSheet::Track& track, std::string_view line) const {
    const auto index = number_in(take_word(line));
    if (!index || *index > 1 || (*index == 0 && track.start)) return;
    track.file = file_;
    track.start = seconds_in(take_word(line));
  }

  CueSheet sheet_;
  std::map<std::string, std::size_t> places_;  ///< in sheet_.files
  std::size_t file_ = 0;                       ///< that of the latest FILE line
};

}  // namespace

CueSheet parse_cue_sheet(std::string_view text) {
  text = text.substr(0, text.find(end_of_file));
  Parser parser;
  while (!text.empty()) {
    const auto line = text.substr(0, text.find_first_of("\r\n"));
    parser.read(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return parser.finish();
}

}  // namespace earmark::library
