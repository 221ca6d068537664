// A libFuzzer target for what people type or edit. The first byte chooses a parser, and the rest is its text.
// That is refused with an Error, or gives something that makes sense, and that reads back once it is written.

#include <expat.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "base/encoding.hpp"
#include "earmark/text.hpp"
#include "library/cue_sheet.hpp"
#include "os/files.hpp"
#include "playlist/m3u.hpp"
#include "playlist/read_m3u.hpp"
#include "playlist/rekordbox.hpp"
#include "playlist/xspf.hpp"
#include "tagfile/tempo_key.hpp"
#include "word/list.hpp"

namespace {

using namespace earmark;

void require(bool holds) {
  if (!holds) std::abort();
}

bool is_refused(auto work) { return failure_of(work).has_value(); }

bool is_xml(const std::string& text) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                            &XML_ParserFree);
  return XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), 1) == XML_STATUS_OK;
}

void read_cue_sheet(std::string_view text) {
  const auto sheet = library::parse_cue_sheet(to_utf8(text));
  for (const auto& track : sheet.tracks) {
    require(track.file < sheet.files.size() && track.start.value_or(0) >= 0);
    require(is_utf8(track.title) && is_utf8(track.performer));
  }
}

/// Whatever the names, XML stays well-formed, and M3U has one entry for each track.
void write_playlists(Playlist list) {
  const playlist::Style style{.kind = PathStyle::Kind::automatic, .base = "/music/"};
  require(is_xml(playlist::to_xspf(list, style).bytes));
  require(is_xml(playlist::to_rekordbox(list, style).bytes));
  std::erase_if(list.songs, [](const Track& track) { return !playlist::fits_a_line(track.path); });
  const auto lines = split(playlist::to_m3u(list, style).bytes, '\n');
  const auto is_entry = [](const std::string& line) { return !line.empty() && line[0] != '#'; };
  require(std::ranges::count_if(lines, is_entry) == std::ssize(list.songs));
}

void read_playlist(std::string_view text) {
  const PlaylistRequest request{.from = "tests/fuzz/crate.m3u", .maps = {{.from = "src", .to = "D:\\Music"}}};
  std::vector<playlist::Listed> entries;
  if (is_refused([&] { entries = playlist::parse_m3u(text, request); })) return;
  Playlist list;
  for (const auto& entry : entries) {
    require(!entry.name.empty() && entry.place >= 0);
    auto& track = list.songs.emplace_back();
    track.path = entry.name;
    track.status = entry.problem.empty() ? Status::ok : Status::error;
  }
  write_playlists(list);
}

void write_names(std::string_view text) {
  const std::string name(text);
  Track track{.path = "/music/" + name + ".mp3"};
  for (auto* field : {&track.title, &track.artist, &track.album, &track.genre_tag}) *field = name;
  auto entry = track;
  entry.number = 1;
  write_playlists({.name = name, .songs = {track, entry}});
}

void read_measures(std::string_view text) {
  if (const auto key = Key::parse(text)) require(Key::parse(key->name()) == key);
  if (const auto bpm = tagfile::parse_bpm(text)) require(*bpm > 0 && std::isfinite(*bpm));
  failure_of([&] { require(std::isfinite(parse_duration(text))); });
  for (const auto parse : {parse_bpm_range, parse_energy_range}) {
    failure_of([&] { require(parse(text).least <= parse(text).most); });
  }
}

/// The file of corrections holds the text of each, and so would not open if that did not read back.
void read_correction(std::string_view text) {
  for (const auto part : word::parts) {
    word::Saying saying;
    if (is_refused([&] { saying = word::parse(part, text); })) continue;
    std::erase(saying.is_not, word::present_answer);
    require(word::parse(part, to_text(saying)) == saying);
  }
}

/// Likewise the rows of a list. Each line is a name, a tab and its meaning.
void read_list(std::string_view text) {
  GenreList rows;
  for (const auto& line : split(text, '\n')) {
    const auto cells = split(line, '\t');
    rows.push_back({.from = cells.front(), .to = cells.back()});
  }
  word::List list;
  if (is_refused([&] { list = word::List(rows); })) return;
  const word::List again(list.rows());
  require(again.genres() == list.genres());
  for (const auto& row : list.rows()) require(*again.meaning_of(row.from) == *list.meaning_of(row.from));
}

constexpr std::array readers = {read_cue_sheet, read_playlist,   write_names,
                                read_measures,  read_correction, read_list};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0) readers[data[0] % readers.size()]({reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}
