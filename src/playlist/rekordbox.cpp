#include "playlist/rekordbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/extension.hpp"
#include "earmark/text.hpp"

namespace earmark::playlist {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view playable_extensions[] = {".mp3", ".m4a", ".mp4",  ".aac",
                                                    ".wav", ".aif", ".aiff", ".flac"};

/// Nothing if there is no text.
std::string attribute(std::string_view name, std::string_view text) {
  return text.empty() ? "" : fmt::format(" {}=\"{}\"", name, xml_text(text));
}

/// As in Rekordbox's own list of keys, which has flats for two that are usually written with sharps.
std::string tonality_of(Key key) {
  const auto name = key.name();
  if (name == "C#m") return "Dbm";
  return name == "G#m" ? "Abm" : name;
}

/// A file is in the collection once, however many of the playlist's tracks it holds.
std::string file_element(std::size_t id, const std::vector<const Track*>& tracks, const Style& style) {
  const auto& first = *tracks[0];
  const bool is_whole = first.number == 0;
  const auto& title = is_whole ? first.title : first.album;
  auto xml = fmt::format("    <TRACK TrackID=\"{}\"", id);
  xml += attribute("Name", trimmed(title).empty() ? fs::path(first.path).stem().native() : title);
  xml += attribute("Artist", first.artist);
  xml += attribute("Album", first.album);
  xml += attribute("Genre", first.genre_tag);
  xml += attribute("Location", location_of(first, style, "localhost"));
  if (is_whole) {
    const auto mixing = mixing_of(first);
    xml += attribute("TotalTime", std::to_string(std::llround(first.seconds)));
    if (mixing.bpm) xml += attribute("AverageBpm", decimal(*mixing.bpm, 2));
    if (mixing.key && mixing.key_is_sure) xml += attribute("Tonality", tonality_of(*mixing.key));
    return xml + "/>\n";
  }
  xml += ">\n";
  for (const auto* track : tracks) {  // Num -1 makes it a memory cue
    xml += fmt::format("      <POSITION_MARK{} Type=\"0\" Start=\"{:.3f}\" Num=\"-1\"/>\n",
                       attribute("Name", display_name(*track)), track->start);
  }
  return xml + "    </TRACK>\n";
}

std::string_view trouble_with(const Track& track) {
  if (is_stream_url(track.path)) return "left out, as Rekordbox XML names only files";
  if (std::ranges::count(playable_extensions, extension_of(track.path)) == 0) {
    return "Rekordbox does not play this kind of file, though other DJ programs may";
  }
  if (!is_utf8(track.path)) return "its name is not UTF-8, so Rekordbox will not find it";
  if (track.number != 0) return "Rekordbox loads the whole file, where a memory cue marks this track";
  return {};
}

}  // namespace

Text to_rekordbox(const Playlist& playlist, const Style& style) {
  Text text;
  std::map<std::string, std::size_t> ids;  // from 1, by path
  std::vector<std::vector<const Track*>> files;
  std::vector<std::size_t> entries;
  for (const auto& track : playlist.songs) {
    if (const auto trouble = trouble_with(track); !trouble.empty()) {
      text.notes.push_back(fmt::format("{}: {}", name_of(track), trouble));
    }
    if (is_stream_url(track.path)) continue;
    const auto id = ids.try_emplace(track.path, ids.size() + 1).first->second;
    files.resize(ids.size());
    files[id - 1].push_back(&track);
    entries.push_back(id);
  }

  auto& xml = text.bytes;
  xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<DJ_PLAYLISTS Version="1.0.0">
  <PRODUCT Name="Earmark" Version="" Company=""/>
)";
  xml += fmt::format("  <COLLECTION Entries=\"{}\">\n", files.size());
  for (std::size_t i = 0; i < files.size(); ++i) xml += file_element(i + 1, files[i], style);
  xml += "  </COLLECTION>\n  <PLAYLISTS>\n    <NODE Type=\"0\" Name=\"ROOT\" Count=\"1\">\n";
  xml += fmt::format("      <NODE Type=\"1\"{} KeyType=\"0\" Entries=\"{}\">\n",
                     attribute("Name", playlist.name.empty() ? "Earmark" : playlist.name), entries.size());
  for (const auto id : entries) xml += fmt::format("        <TRACK Key=\"{}\"/>\n", id);
  xml += "      </NODE>\n    </NODE>\n  </PLAYLISTS>\n</DJ_PLAYLISTS>\n";
  return text;
}

}  // namespace earmark::playlist
