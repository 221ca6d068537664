#include <cmath>
#include <unordered_map>

#include "base/path_text.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"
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

constexpr float map_steps = 9999;  // overview.js divides by this

/// A list and not an object, to keep the page small. overview.js names the members.
Json track_json(const Overview::Item& item, const Places& places, Texts& texts) {
  const auto& track = item.song;
  const auto place = places.of(track.path);
  Json json = {place.folder,
               texts.place_of(std::string(folder_of(place.url))),
               name_in(place.url),
               texts.place_of(printable(track.artist)),
               printable(track.title),
               texts.place_of(printable(track.genre_tag)),
               std::llround(track.seconds),
               item.genre,
               static_cast<int>(100 * item.confidence),
               item.moods,
               std::lround(map_steps * item.position[0]),
               std::lround(map_steps * item.position[1])};
  if (track.number > 0) json.push_back(entry_json(track));
  return json;
}

/// A model's name, and its number for each track, in words.
Json numbers_json(const Overview& overview, std::size_t place) {
  const auto& model = overview.numbers[place];
  Json values = Json::array();
  for (const auto& item : overview.items) {
    values.push_back(in_words({.number = item.numbers[place], .sure = true}, model));
  }
  return {printable(model.name()), std::move(values)};
}

}  // namespace

std::string to_html(const Overview& overview, const std::filesystem::path& file) {
  std::vector<std::string_view> paths;
  for (const auto& item : overview.items) paths.push_back(item.song.path);
  for (const auto& failure : overview.failures) paths.push_back(failure.path);
  const auto places = places_for(paths, file);

  Texts texts;
  Json tracks = Json::array();
  for (const auto& item : overview.items) tracks.push_back(track_json(item, places, texts));
  Json failures = Json::array();
  for (const auto& failure : overview.failures) {
    auto& entry = failures.emplace_back(report::to_json(places.of(failure.path)));
    entry["message"] = places.scrubbed(failure.message);
  }

  Json numbers = Json::array();
  for (std::size_t i = 0; i < overview.numbers.size(); ++i) numbers.push_back(numbers_json(overview, i));

  Json suggestions = Json::array();
  for (const auto& genre : overview.suggestions) suggestions.push_back(printable(genre));
  suggestions.get_ref<Json::array_t&>().resize(overview.disagreements.size(), "");

  // The large parts come last, since an ordered object copies its members whenever it grows.
  Json data = {{"genres", overview.genres},
               {"moods", overview.moods},
               {"disagreements", overview.disagreements},
               {"suggestions", std::move(suggestions)},
               {"duplicates", overview.duplicates},
               {"missing", overview.missing},
               {"failures", {}},
               {"numbers", {}},
               {"texts", {}},
               {"tracks", {}}};
  data["failures"] = std::move(failures);
  data["numbers"] = std::move(numbers);
  data["texts"] = std::move(texts.all);
  data["tracks"] = std::move(tracks);
  return page("library", data, places, "pages/overview.js");
}

}  // namespace earmark
