#include "app/routes.hpp"
#include "earmark/playlist.hpp"
#include "earmark/text.hpp"

namespace earmark::app {
namespace {

constexpr std::size_t most_tracks = 10'000;
constexpr std::size_t most_seeds = 100;
constexpr double seconds_a_minute = 60;

std::vector<TrackId> ids_in(const Input& input, const char* name, std::size_t most) {
  auto ids = input.ids(name);
  if (ids.size() > most) throw Error("that is more than the limit of " + std::to_string(most) + " tracks");
  return ids;
}

/// A track is rough if the step into it is.
Json set_json(const std::vector<TrackId>& ids, const std::vector<std::string>& notes, App& app) {
  Json list = Json::array();
  std::optional<Mixing> last;
  for (const auto id : ids) {
    const auto summary = app.index.find(id);
    if (!summary) continue;
    list.emplace_back(json_of(*summary))["rough"] = last && !step_between(*last, summary->mixing).is_smooth();
    last = summary->mixing;
  }
  return {{"tracks", std::move(list)}, {"notes", notes}};
}

PlaylistRequest request_in(const Input& input, App& app) {
  PlaylistRequest request;
  for (const auto id : ids_in(input, "like", most_seeds)) {
    request.like.push_back(name_of(track_with(id, app).track));
  }
  request.models = app.models;
  std::erase_if(request.models, [&](const Model& model) { return !request.uses(model); });
  request.count = input.count("count", 0, most_tracks);
  request.seconds = seconds_a_minute * input.number("minutes").value_or(0);
  if (input.has("seed")) request.seed = input.count("seed", 0, SIZE_MAX);
  request.format = PlaylistFormat::xspf;  // which can name any track
  request.mix = input.flag("mix");
  if (input.has("arc")) request.arc = parse_arc(input.text("arc"));

  if (input.has("ids")) {
    request.tracks = ids_in(input, "ids", most_tracks);
    if (request.tracks.empty()) throw Error("no track is selected");
  } else if (input.has("filter")) {
    request.among = app.index.tracks(filter_in(input.object("filter")));
    if (request.among.empty()) throw Error("no track passes those filters");
  }
  return request;
}

Json make(App& app, const Input& input) {
  auto made = make_playlist(request_in(input, app), app.settings);
  std::vector<TrackId> ids;
  for (const auto& song : made.lists.at(0).songs) ids.push_back(song.id);
  app.index.update(ids);
  made.notes.insert(made.notes.end(), made.failures.begin(), made.failures.end());
  return set_json(ids, made.notes, app);
}

Json steps(App& app, const Input& input) { return set_json(ids_in(input, "ids", most_tracks), {}, app); }

Json file(App& app, const Input& input) {
  const auto extension = input.has("format") ? input.text("format") : "m3u8";
  const auto format = playlist_format(extension);
  const Playlist playlist{.name = input.has("name") ? input.text("name") : "Playlist",
                          .songs = app.index.answered(ids_in(input, "ids", most_tracks))};
  const auto text = playlist_text(playlist, format);
  Json json = {{"name", playlist.name + '.' + extension}, {"text", text}, {"notes", Json::array()}};
  if (!is_utf8(text)) json["bytes"] = std::vector<unsigned char>(text.begin(), text.end());
  return json;
}

}  // namespace

std::vector<Route> playlist_routes() {
  using enum Route::Method;
  return {{post, "playlist", make}, {post, "playlist/steps", steps}, {post, "playlist/file", file}};
}

}  // namespace earmark::app
