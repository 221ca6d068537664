#include "report/page.hpp"

#include <fmt/format.h>

extern "C" {
#include <libavutil/base64.h>
#include <libavutil/mem.h>
#include <libavutil/sha.h>
}

#include <cmath>
#include <filesystem>
#include <memory>

#include "base/seal.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "report/assets.hpp"

namespace earmark::report {
namespace {

/// By which a Content-Security-Policy allows this script or style, and no other.
std::string hash_source(std::string_view text) {
  const std::unique_ptr<AVSHA, decltype(&av_free)> sha(av_sha_alloc(), av_free);
  if (!sha) throw std::bad_alloc();
  constexpr int bits = 256;
  std::uint8_t digest[bits / 8];
  av_sha_init(sha.get(), bits);
  av_sha_update(sha.get(), reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  av_sha_final(sha.get(), digest);
  char base64[AV_BASE64_SIZE(sizeof digest)];
  return fmt::format("'sha256-{}'", av_base64_encode(base64, sizeof base64, digest, sizeof digest));
}

/// JSON in which no text can end the script element.
std::string embedded(const Json& data) {
  std::string json;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      json += "\\u003c";
    } else {
      json += c;
    }
  }
  return json;
}

}  // namespace

std::string page(std::string_view title, const Json& data, const Places& places,
                 std::string_view module_name) {
  const auto script = bundled(module_name);
  const auto style =
      fmt::format("{}{}{}", text_of("shared/base.css"), text_of("shared/mix.css"), text_of("pages/page.css"));
  Json folders = Json::array();
  for (const auto& folder : places.folders()) folders.push_back({{"name", folder.name}, {"url", folder.url}});

  const auto html = fmt::format(R"({}
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; media-src file:; style-src {}; script-src {}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Earmark: {}</title>
<style>{}</style>
<main><noscript>This page is drawn by a script of its own. Allow JavaScript to see it.</noscript></main>
<script id="folders" type="application/json">{}</script>
<script id="data" type="application/json">{}</script>
<script type="module">{}</script>
</html>
)",
                                page_start, hash_source(style), hash_source(script), title, style,
                                embedded(folders), embedded(data), script);
  return sealed(html, CommentStyle::markup);
}

Places places_for(const std::vector<std::string_view>& tracks, const std::filesystem::path& file) {
  const bool is_file = !file.empty() && !is_stream(file);
  return {tracks, is_file ? file.parent_path() : "", is_file};
}

Json to_json(const Places::Place& place) { return {{"folder", place.folder}, {"path", place.url}}; }

Json entry_json(const Track& track) {
  if (track.number == 0) return Json::object();
  return {{"number", track.number},
          {"start", rounded(track.start)},
          {"end", rounded(track.start + track.seconds)},
          {"artist", printable(track.artist)},
          {"title", printable(track.title)}};
}

double rounded(double number) { return std::round(number * 1e4) / 1e4; }

}  // namespace earmark::report
