#include <cmath>
#include <unordered_map>

#include "earmark/report.hpp"
#include "earmark/text.hpp"
#include "report/assets.hpp"
#include "report/page.hpp"

namespace earmark {
namespace {

using namespace report;

/// Texts that many tracks share, each written once.
class Texts {
 public:
  std::size_t place_of(const std::string& text) {
    const auto [found, is_new] = places_.try_emplace(text, places_.size());
    if (is_new) all.push_back(text);
    return found->second;
  }

  Json all = Json::array();

 private:
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace

std::string to_html(const Overview& overview) {
  Texts texts;
  Json tracks = Json::array(), failures = Json::array();
  for (const auto& [song, genre, confidence, moods, position] : overview.items) {
    const auto url = url_path(song.path);
    const auto name = url.rfind('/') + 1;
    // overview.js names these.
    tracks.push_back({texts.place_of(url.substr(0, name)), url.substr(name),
                      texts.place_of(printable(song.artist)), printable(song.title),
                      texts.place_of(printable(song.genre_tag)), std::llround(song.seconds), genre,
                      std::lround(100 * confidence), moods, std::lround(9999 * position[0]),
                      std::lround(9999 * position[1])});
  }
  for (const auto& [path, status, message] : overview.failures)
    failures.push_back(
        {{"path", url_path(path)}, {"status", name_of(status)}, {"message", printable(message)}});

  // The large parts come last, since an ordered object copies its members whenever it grows.
  Json data = {{"genres", overview.genres},
               {"moods", overview.moods},
               {"disagreements", overview.disagreements},
               {"duplicates", overview.duplicates},
               {"missing", overview.missing},
               {"failures", {}},
               {"texts", {}},
               {"tracks", {}}};
  data["failures"] = std::move(failures), data["texts"] = std::move(texts.all),
  data["tracks"] = std::move(tracks);
  return page("library", data, {scatter_js, overview_js});
}

}  // namespace earmark
