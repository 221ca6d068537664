#include "playlist/xspf.hpp"

#include <fmt/format.h>

#include <cmath>

#include "playlist/cue.hpp"

namespace earmark::playlist {
namespace {

/// A line of a track, or nothing if there is no text.
std::string element(std::string_view name, std::string_view text) {
  return text.empty() ? "" : fmt::format("      <{0}>{1}</{0}>\n", name, xml_text(text));
}

std::string track_element(const Track& track, const Style& style) {
  std::string xml = "    <track>\n";
  xml += element("location", location_of(track, style) + time_fragment_of(track));
  xml += element("title", track.title);
  xml += element("creator", track.artist);
  xml += element("album", track.album);
  xml += element("duration", std::to_string(std::llround(1000 * track.seconds)));
  if (const auto options = vlc_options_of(track); !options.empty()) {
    xml += "      <extension application=\"http://www.videolan.org/vlc/playlist/0\">\n";
    for (const auto& option : options) xml += "  " + element("vlc:option", option);
    xml += "      </extension>\n";
  }
  return xml + "    </track>\n";
}

}  // namespace

Text to_xspf(const Playlist& playlist, const Style& style) {
  std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>
<playlist version="1" xmlns="http://xspf.org/ns/0/" xmlns:vlc="http://www.videolan.org/vlc/playlist/ns/0/">
)";
  if (!playlist.name.empty()) xml += fmt::format("  <title>{}</title>\n", xml_text(playlist.name));
  xml += "  <trackList>\n";
  for (const auto& track : playlist.songs) xml += track_element(track, style);
  return {.bytes = xml + "  </trackList>\n</playlist>\n"};
}

}  // namespace earmark::playlist
