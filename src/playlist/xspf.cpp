#include "playlist/xspf.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

#include "base/percent.hpp"
#include "earmark/text.hpp"
#include "playlist/cue.hpp"

namespace earmark::playlist {
namespace {

/// Text for an element. XML has no way to hold control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string_view text) {
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\xef\xbf\xbe", "\ufffd"}, {"\xef\xbf\xbf", "\ufffd"}};
  auto xml = printable(text);
  for (const auto& [plain, spelt] : spellings) {
    for (auto at = xml.find(plain); at != std::string::npos; at = xml.find(plain, at + spelt.size()))
      xml.replace(at, plain.size(), spelt);
  }
  return xml;
}

/// A line of a track, or nothing if there is no text.
std::string element(std::string_view name, std::string_view text) {
  return text.empty() ? "" : fmt::format("      <{0}>{1}</{0}>\n", name, xml_text(text));
}

/// Only the unreserved characters of RFC 3986 and the slashes stay as they are.
std::string url_of(const std::string& path) {
  const auto url = percent_encoded(path, [](unsigned char byte) {
    return byte >= 0x80 || (std::isalnum(byte) == 0 && !is_one_of(byte, "-._~/"));
  });
  return path.starts_with('/') ? "file://" + url : url;
}

std::string track_element(const Track& track, const Style& style) {
  std::string xml = "    <track>\n";
  xml += element("location", url_of(styled_path(track.path, style)) + time_fragment_of(track));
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
