#include "app/json.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "earmark/text.hpp"

namespace earmark::app {
namespace {

constexpr std::size_t longest_text = 1000;  // bytes
constexpr std::size_t usual_page = 100;
constexpr std::size_t largest_page = 1000;

[[noreturn]] void refuse(const char* name, std::string_view kind) {
  throw Error(fmt::format("\"{}\" must be {}", name, kind));
}

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return {};
  return number;
}

std::optional<NumberRange> range_in(const Input& input, const char* least, const char* most) {
  if (!input.has(least) && !input.has(most)) return {};
  return NumberRange{.least = input.number(least).value_or(0),
                     .most = input.number(most).value_or(any_count)};
}

Json rounded(std::optional<double> number) {
  constexpr double steps = 1000;
  return number ? Json(std::round(*number * steps) / steps) : Json();
}

}  // namespace

Input::Input(const Json& object) : members_(&object) {
  if (!object.is_object()) throw Error("an object of JSON was expected");
}

bool Input::has(const char* name) const {
  const auto found = members_->find(name);
  if (found == members_->end() || found->is_null()) return false;
  return !found->is_string() || !found->get_ref<const std::string&>().empty();
}

std::string Input::text(const char* name) const {
  if (!has(name)) return {};
  const auto& member = members_->at(name);
  if (member.is_number() || member.is_boolean()) return member.dump();
  if (!member.is_string() || member.get_ref<const std::string&>().size() > longest_text) {
    refuse(name, fmt::format("text of at most {} bytes", longest_text));
  }
  return member.get<std::string>();
}

bool Input::flag(const char* name) const {
  const auto word = text(name);
  if (word == "true" || word == "1") return true;
  if (!word.empty() && word != "false" && word != "0") refuse(name, "true or false");
  return false;
}

std::optional<double> Input::number(const char* name) const {
  if (!has(name)) return {};
  const auto number = number_in<double>(text(name));
  if (!number || !std::isfinite(*number)) refuse(name, "a number");
  return number;
}

std::size_t Input::count(const char* name, std::size_t usual, std::size_t most) const {
  if (!has(name)) return usual;
  const auto count = number_in<std::size_t>(text(name));
  if (!count || *count > most) refuse(name, fmt::format("a whole number from 0 to {}", most));
  return *count;
}

const Json& Input::list(const char* name) const {
  static const Json none = Json::array();
  if (!has(name)) return none;
  if (!members_->at(name).is_array()) refuse(name, "a list");
  return members_->at(name);
}

std::vector<std::int64_t> Input::ids(const char* name) const {
  std::vector<std::int64_t> ids;
  if (!has(name)) return ids;
  const auto& member = members_->at(name);
  if (member.is_number_integer()) return {member.get<std::int64_t>()};
  if (member.is_string()) {
    for (const auto& part : split(member.get<std::string>(), ',')) {
      const auto id = number_in<std::int64_t>(part);
      if (!id) refuse(name, "a list of ids");
      ids.push_back(*id);
    }
    return ids;
  }
  for (const auto& item : list(name)) {
    if (!item.is_number_integer()) refuse(name, "a list of ids");
    ids.push_back(item.get<std::int64_t>());
  }
  return ids;
}

std::vector<std::string> Input::texts(const char* name) const {
  std::vector<std::string> texts;
  for (const auto& item : list(name)) {
    if (!item.is_string()) refuse(name, "a list of texts");
    texts.push_back(item.get<std::string>());
  }
  return texts;
}

Input Input::object(const char* name) const {
  static const Json none = Json::object();
  return Input(has(name) ? members_->at(name) : none);
}

std::vector<Input> Input::objects(const char* name) const {
  std::vector<Input> objects;
  for (const auto& item : list(name)) objects.emplace_back(item);
  return objects;
}

TrackFilter filter_in(const Input& input) {
  TrackFilter filter{.words = input.text("q"),
                     .genre = input.text("genre"),
                     .style = input.text("style"),
                     .mood = input.text("mood"),
                     .key = Key::parse(input.text("key")),
                     .bpm = range_in(input, "bpm_min", "bpm_max"),
                     .energy = range_in(input, "energy_min", "energy_max"),
                     .albums = input.ids("album"),
                     .unsure = input.flag("unsure")};
  if (input.has("key") && !filter.key) refuse("key", "a key, such as F#m or 11A");
  return filter;
}

TrackOrder order_in(const Input& input) {
  TrackOrder order{.descending = input.flag("desc")};
  if (input.has("sort")) order.by = TrackOrder::parse(input.text("sort"));
  return order;
}

bool has_selection(const Input& input) {
  return input.has("ids") || input.has("albums") || input.has("filter");
}

std::vector<TrackId> selection_in(const Input& input, App& app) {
  if (!has_selection(input)) throw Error(R"(say which tracks, by "ids", "albums" or "filter")");
  if (input.has("filter")) return app.index.tracks(filter_in(input.object("filter")), order_in(input));
  if (input.has("albums")) {
    const TrackFilter filter{.albums = input.ids("albums")};
    if (filter.albums.empty()) return {};
    return app.index.tracks(filter, order_in(input));
  }
  auto ids = input.ids("ids");
  std::erase_if(ids, [&](TrackId id) { return !app.index.find(id); });
  return ids;
}

std::vector<std::size_t> page_in(const Input& input, std::size_t total) {
  const auto limit = input.count("limit", usual_page, largest_page);
  std::vector<std::size_t> places;
  for (auto i = input.count("offset", 0, any_count); i < total && places.size() < limit; ++i)
    places.push_back(i);
  return places;
}

Summary track_with(TrackId id, App& app) {
  auto summary = app.index.find(id);
  if (!summary) throw Refusal(status::not_found, "that track is not in the library");
  return std::move(*summary);
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json json_of(const Summary& summary) {
  const auto& track = summary.track;
  const auto& mixing = summary.mixing;
  const Track unnamed{.path = track.path, .title = track.title, .number = track.number};
  Json json;
  json["id"] = track.id;
  json["name"] = display_name(track);
  json["artist"] = track.artist;
  json["title"] = display_name(unnamed);
  json["album"] = track.album;
  json["album_id"] = summary.album;
  json["path"] = track.path;
  json["number"] = track.number;
  json["seconds"] = rounded(track.seconds);
  json["status"] = name_of(track.status);
  json["message"] = cause_of(track);
  json["midi"] = summary.is_midi;
  json["music"] = track.music;
  json["genre_tag"] = track.genre_tag;
  json["genre"]["label"] = summary.genres.empty() ? Json() : Json(summary.genres[0]);
  json["genre"]["guess"] = or_null(summary.genre_guess.label);
  json["genre"]["confidence"] = rounded(summary.genre_guess.confidence);
  json["genre"]["said"] = summary.genre_is_said;
  json["styles"] = summary.styles;
  json["moods"] = summary.moods;
  json["bpm"] = rounded(mixing.bpm);
  json["bpm_sure"] = mixing.bpm_is_sure;
  json["key"] = mixing.key ? Json(mixing.key->name()) : Json();
  json["camelot"] = mixing.key ? Json(mixing.key->name(KeyStyle::camelot)) : Json();
  json["key_sure"] = mixing.key_is_sure;
  json["energy"] = rounded(mixing.energy);
  return json;
}

Json json_of(const AlbumSummary& album) {
  Json json;
  json["id"] = album.id;
  json["title"] = album.title;
  json["artist"] = album.artist;
  json["tracks"] = album.tracks;
  json["seconds"] = rounded(album.seconds);
  json["genre"] = or_null(album.genre);
  return json;
}

/// Without its folders, which need not be UTF-8.
Json json_of(Explanation explanation) {
  explanation.path.clear();
  if (explanation.reference) {
    for (auto& member : explanation.reference->members) {
      member.track.path = printable(std::filesystem::path(member.track.path).filename().native());
    }
  }
  return Json::parse(to_json(explanation));
}

Json json_of(const std::vector<Guess>& guesses, const char* number_name) {
  Json list = Json::array();
  for (const auto& guess : guesses)
    list.push_back({{"label", guess.label}, {number_name, rounded(guess.confidence)}});
  return list;
}

void add_track(Json& list, TrackId id, App& app, const Json& more) {
  if (const auto summary = app.index.find(id)) list.emplace_back(json_of(*summary)).update(more);
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace earmark::app
