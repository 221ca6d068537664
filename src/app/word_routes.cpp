#include <algorithm>

#include "app/routes.hpp"

namespace earmark::app {
namespace {

constexpr std::size_t usual_questions = 5;
constexpr std::size_t most_questions = 50;
constexpr std::size_t most_doubts = 500;
constexpr std::size_t most_taken_back = 1000;  // corrections

Json questions_json(const std::vector<Question>& questions, App& app) {
  std::vector<TrackId> ids;
  for (const auto& question : questions) ids.push_back(question.track.id);
  app.index.update(ids);
  Json list = Json::array();
  for (const auto& question : questions) {
    const auto summary = app.index.find(question.track.id);
    if (!summary) continue;
    list.push_back({{"track", json_of(*summary)},
                    {"guesses", json_of(question.guesses, "confidence")},
                    {"spot", telling_spot(question.track)},
                    {"album_ids", question.album},
                    {"album_tracks", question.album.size()}});
  }
  return list;
}

Json review(App& app, const Input& input) {
  const auto count = input.count("count", usual_questions, most_questions);
  auto questions = (*app.review())->questions(count, input.ids("skip"));
  if (input.has("keep")) {  // the page has its sound ready, and wants today's guesses
    if (auto kept = (*app.review())->question(id_in(input, "keep"))) questions.push_back(std::move(*kept));
  }
  const auto standing = (*app.review())->standing();
  const auto genres = app.word.lock()->genres();
  const auto models = (*app.review())->models();
  const auto& genre_model = *std::ranges::find(models, "genre", &Model::name);
  Json json;
  json["questions"] = questions_json(questions, app);
  json["labels"] = genres.empty() ? genre_model.labels() : genres;
  json["meter"]["tracks"] = standing.tracks;
  json["meter"]["sure"] = std::lround(standing.sure * static_cast<double>(standing.tracks));
  json["meter"]["answers"] = standing.answered;
  json["meter"]["accuracy"] = standing.accuracy ? Json(*standing.accuracy) : Json();
  json["first_run"] = genres.empty();
  json["tagged"] = app.index.state().tagged;
  return json;
}

Json doubts(App& app, const Input&) {
  Json list = Json::array();
  const auto all = (*app.review())->doubts();
  for (const auto& doubt : all) {
    const auto album = app.index.album_of(doubt.tracks.at(0).id);
    if (!album || list.size() == most_doubts) continue;
    std::vector<TrackId> ids;
    for (const auto& track : doubt.tracks) ids.push_back(track.id);
    list.push_back({{"album", json_of(*album)},
                    {"tag", doubt.tag},
                    {"suggested", doubt.guess.label},
                    {"confidence", doubt.probability},
                    {"ids", ids}});
  }
  return {{"total", all.size()}, {"albums", std::move(list)}};
}

Json why(App& app, const Input& input) {
  const auto id = track_with(id_in(input), app).track.id;
  const auto examples = (*app.review())->precedents(id);
  Json list = Json::array();
  for (const auto& example : examples) {
    add_track(list, example.track.id, app,
              {{"distance", example.distance}, {"label", example.label}, {"from_tag", example.from_tag}});
  }
  return {{"examples", std::move(list)}};
}

Correction correction_in(const Input& input) {
  if (input.has("genre") && input.has("not_genre"))
    throw Error("give a genre, or rule one out, but not both");
  return {.genre = input.has("not_genre") ? "not " + input.text("not_genre") : input.text("genre"),
          .mood = input.text("mood"),
          .bpm = input.text("bpm"),
          .key = input.text("key")};
}

Json correct(App& app, const Input& input) {
  const Selection selection{.ids = selection_in(input, app)};
  if (selection.ids.empty()) throw Refusal(status::not_found, "none of those tracks is in the library");
  const auto said = app.said.lock();
  const auto done = input.flag("clear") ? app.word.lock()->clear(selection)
                                        : app.word.lock()->correct(selection, correction_in(input));
  if (said->size() == most_taken_back) said->erase(said->begin());
  said->push_back({.step = done.step, .ids = selection.ids});
  app.index.update(selection.ids);
  return {{"count", done.tracks}, {"failures", done.failures}};
}

Json take_back(App& app, const Input&) {
  const auto said = app.said.lock();
  if (said->empty()) throw Refusal(status::conflict, "there is no answer to take back");
  if (said->back().step != 0) app.word.lock()->take_back(said->back().step);
  const auto ids = std::move(said->back().ids);
  said->pop_back();
  app.index.update(ids);
  return {{"count", ids.size()}, {"ids", ids}};
}

/// These two read the tags of every file, so they have a Word of their own and hold no answer up.
Json take_tags(App& app, const Input&) {
  const auto done = Word(app.settings).take_tags();
  app.index.update();
  return {{"count", done.tracks}, {"failures", done.failures}};
}

Json genres(App& app, const Input&) {
  Word word(app.settings);
  Json rows = Json::array();
  for (const auto& row : word.genre_tags()) {
    rows.push_back({{"tag", row.from}, {"count", row.tracks}, {"to", row.to}, {"note", row.note}});
  }
  return {{"in_use", !word.list().empty()}, {"rows", std::move(rows)}};
}

Json use_genres(App& app, const Input& input) {
  if (!input.has("rows")) throw Error(R"("rows" must be a list)");
  GenreList rows;
  for (const auto& row : input.objects("rows"))
    rows.push_back({.from = row.text("tag"), .to = row.text("to")});
  const auto done = app.word.lock()->use_list(rows);
  app.index.update();
  return {{"failures", done.failures}};
}

}  // namespace

std::vector<Route> word_routes() {
  using enum Route::Method;
  return {{get, "review", review},           {get, "doubts", doubts},
          {get, "tracks/ID/why", why},       {post, "correct", correct},
          {post, "correct/undo", take_back}, {post, "correct/from-tags", take_tags},
          {get, "genres", genres},           {post, "genres", use_genres}};
}

}  // namespace earmark::app
