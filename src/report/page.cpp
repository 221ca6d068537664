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

#include "earmark/report.hpp"
#include "earmark/text.hpp"
#include "report/assets.hpp"

namespace earmark::report {
namespace {

/// By which a Content-Security-Policy allows this script or style, and no other.
std::string hash_source(std::string_view text) {
  const std::unique_ptr<AVSHA, decltype(&av_free)> sha(av_sha_alloc(), av_free);
  if (!sha) throw std::bad_alloc();
  std::uint8_t digest[32];
  av_sha_init(sha.get(), 256);
  av_sha_update(sha.get(), reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  av_sha_final(sha.get(), digest);
  char base64[AV_BASE64_SIZE(sizeof digest)];
  return fmt::format("'sha256-{}'", av_base64_encode(base64, sizeof base64, digest, sizeof digest));
}

}  // namespace

std::string page(std::string_view title, const Json& data, std::initializer_list<std::string_view> scripts) {
  std::string script(page_js), json;
  for (const auto part : scripts) script += part;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? json += "\\u003c" : json += c;  // so that no text can end the element
  }
  return fmt::format(R"({}
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; media-src file:; style-src {}; script-src {}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Earmark: {}</title>
<style>{}</style>
<main><noscript>This page is drawn by a script of its own. Allow JavaScript to see it.</noscript></main>
<script id="data" type="application/json">{}</script>
<script>{}</script>
</html>
)",
                     page_start, hash_source(page_css), hash_source(script), title, page_css, json, script);
}

std::string url_path(const std::string& path) {
  const auto whole = path.starts_with('/')
                         ? path
                         : std::filesystem::weakly_canonical(std::filesystem::absolute(path)).native();
  const bool plain = printable(whole) == whole;
  std::string url;
  for (const char c : whole) {
    const auto byte = static_cast<unsigned char>(c);
    const bool escape =
        byte < ' ' || (byte >= 0x7f && !plain) || c == '%' || c == '#' || c == '?' || c == '\\';
    escape ? url += fmt::format("%{:02X}", byte) : url += c;
  }
  return url;
}

double rounded(double number) { return std::round(number * 1e4) / 1e4; }

}  // namespace earmark::report
