#include <cmath>

#include "app/routes.hpp"
#include "os/stamp.hpp"

namespace earmark::app {
namespace {

constexpr std::size_t scores_shown = 5;
constexpr std::size_t neighbours_shown = 10;
constexpr float map_steps = 9999;

Json job_json(Job& job) {
  const auto state = job.state();
  return {{"running", state.is_running},
          {"task", state.task},
          {"done", state.done},
          {"total", state.total},
          {"error", or_null(state.error)}};
}

Json state(App& app, const Input&) {
  Json json;
  json["scan"] = job_json(app.scan);  // first, so that the counts are no older than the end of a job
  json["tags"] = job_json(app.tags);
  json["mix"] = job_json(app.mix);
  const auto index = app.index.state();
  json["version"] = index.version;
  json["loading"] = index.is_loading;
  json["tracks"] = index.tracks;
  json["albums"] = index.albums;
  json["unreadable"] = index.unreadable + app.scan_failures.lock()->size();
  json["folders"] = std::vector<std::string>(app.paths.begin(), app.paths.end());
  json["notices"] = *app.notices.lock();
  return json;
}

Json scan(App& app, const Input&) {
  app.scan_now();
  return Json::object();
}

Json counts_json(const std::vector<LabelCount>& counts) {
  Json list = Json::array();
  for (const auto& one : counts) list.push_back({{"label", one.label}, {"count", one.count}});
  return list;
}

Json facets(App& app, const Input&) {
  const auto all = app.index.facets();
  Json keys = counts_json(all.keys);
  for (auto& key : keys) {
    key["camelot"] = Key::parse(key["label"].get<std::string>()).value().name(KeyStyle::camelot);
  }
  return {{"genres", counts_json(all.genres)},
          {"styles", counts_json(all.styles)},
          {"moods", counts_json(all.moods)},
          {"keys", keys},
          {"unsure", all.unsure}};
}

Json page_of(const std::vector<TrackId>& ids, App& app, const Input& input) {
  Json list = Json::array();
  for (const auto place : page_in(input, ids.size())) add_track(list, ids[place], app);
  return {{"total", ids.size()}, {"tracks", std::move(list)}};
}

Json tracks(App& app, const Input& input) {
  return page_of(app.index.tracks(filter_in(input), order_in(input)), app, input);
}

Json selected_tracks(App& app, const Input& input) { return page_of(selection_in(input, app), app, input); }

Json ids(App& app, const Input& input) {
  return {{"ids", app.index.tracks(filter_in(input), order_in(input))}};
}

Json albums(App& app, const Input& input) {
  const auto all = app.index.albums(filter_in(input), order_in(input));
  Json list = Json::array();
  for (const auto place : page_in(input, all.size())) {
    if (const auto album = app.index.album_of(all[place])) list.push_back(json_of(*album));
  }
  return {{"total", all.size()}, {"albums", std::move(list)}};
}

/// In parallel lists, which are a fifth of the size.
Json map(App& app, const Input&) {
  std::vector<std::string> genres;
  std::vector<TrackId> all;
  std::vector<long> x, y, places;
  for (const auto& point : app.index.map()) {
    all.push_back(point.id);
    x.push_back(std::lround(map_steps * point.position[0]));
    y.push_back(std::lround(map_steps * point.position[1]));
    const long place = std::ranges::find(genres, point.genre) - genres.begin();
    if (place == std::ssize(genres) && !point.genre.empty()) genres.push_back(point.genre);
    places.push_back(point.genre.empty() ? -1 : place);
  }
  return {{"genres", genres}, {"ids", all}, {"x", x}, {"y", y}, {"genre", places}};
}

Json duplicates(App& app, const Input& input) {
  const auto sets = app.index.duplicates();
  Json list = Json::array();
  for (const auto place : page_in(input, sets.size())) {
    auto& copies = list.emplace_back(Json::array());
    for (const auto id : sets[place]) add_track(copies, id, app);
    for (auto& copy : copies) {
      const auto track = track_with(copy["id"].get<TrackId>(), app).track;
      copy["bytes"] = os::status_of(track.path).stamp.size;
    }
  }
  return {{"total", sets.size()}, {"sets", std::move(list)}};
}

Json unreadable(App& app, const Input& input) {
  const auto failures = *app.scan_failures.lock();
  const auto stored = app.index.unreadable();
  const auto total = failures.size() + stored.size();
  Json list = Json::array();
  for (const auto place : page_in(input, total)) {
    const auto summary = place < failures.size() ? Summary{.track = failures[place]}
                                                 : app.index.find(stored[place - failures.size()]);
    if (summary) list.emplace_back(json_of(*summary))["advice"] = advice_on(summary->track);
  }
  return {{"total", total}, {"tracks", std::move(list)}};
}

Json track(App& app, const Input& input) {
  auto scores = app.index.scores(id_in(input), scores_shown);
  const auto summary = track_with(id_in(input), app);
  Json json = json_of(summary);
  for (const auto* name : {"genre", "style", "mood"}) json["scores"][name] = json_of(scores[name], "score");
  json["spot"] = telling_spot(summary.track);
  return json;
}

Json timeline(App& app, const Input& input) {
  return json_of(explain(name_of(track_with(id_in(input), app).track), {}, app.models, app.settings));
}

Json neighbours(App& app, const Input& input) {
  Json list = Json::array();
  const auto id = track_with(id_in(input), app).track.id;
  for (const auto& [other, distance] : app.index.neighbours(id, neighbours_shown)) {
    add_track(list, other, app, {{"distance", distance}});
  }
  return {{"tracks", std::move(list)}};
}

}  // namespace

std::vector<Route> library_routes() {
  using enum Route::Method;
  return {{get, "state", state},
          {post, "scan", scan},
          {get, "facets", facets},
          {get, "tracks", tracks},
          {post, "tracks", selected_tracks},
          {get, "ids", ids},
          {get, "albums", albums},
          {get, "map", map},
          {get, "duplicates", duplicates},
          {get, "unreadable", unreadable},
          {get, "tracks/ID", track},
          {get, "tracks/ID/timeline", timeline},
          {get, "tracks/ID/neighbours", neighbours}};
}

}  // namespace earmark::app
