#include "app/routes.hpp"

namespace earmark::app {
namespace {

Json begin_upload(App& app, const Input& input) {
  const auto size = input.count("size", 0, SIZE_MAX);
  return {{"upload", app.uploads.lock()->begin(input.text("name"), size)}};
}

/// The names of an upload, or of a selection's audio tracks.
std::vector<std::string> names_in(const Input& input, App& app) {
  if (input.has("upload")) return {app.uploads.lock()->whole(id_in(input, "upload")).track.path};
  std::vector<std::string> names;
  for (const auto id : selection_in(input, app)) {
    const auto summary = app.index.find(id);
    if (summary && !summary->is_midi) names.push_back(name_of(summary->track));
  }
  if (names.empty()) throw Refusal(status::not_found, "the library has no such audio track");
  return names;
}

/// Where the page gets the sound of a track that has been heard.
std::string source_of(const Track& track, const Input& input, App& app) {
  if (!input.has("upload")) return "api/tracks/" + std::to_string(track.id) + "/audio";
  const auto number = id_in(input, "upload");
  app.uploads.lock()->whole(number).track.seconds = track.seconds;
  return "api/uploads/" + std::to_string(number) + "/audio";
}

Explanation hear(const std::string& name, const std::vector<std::string>& references, App& app) {
  Explanation explanation;
  const auto failure =
      app.mix.run([&] { explanation = explain_mix(name, references, app.mix.reporting(app.settings)); });
  if (!failure.empty()) throw Error(app.uploads.lock()->with_names(failure));
  return explanation;
}

Json report(App& app, const Input& input) {
  const auto names = names_in(input.object("track"), app);
  if (names.size() != 1) throw Error(R"("track" must be one track)");
  std::vector<std::string> references;
  if (input.has("like")) {
    references = names_in(input.object("like"), app);
    std::erase(references, names[0]);
    if (references.empty()) throw Error("the reference has no track but the mix itself");
  }

  const auto explanation = hear(names[0], references, app);
  Json json = json_of(explanation);
  json["sources"] = {source_of(explanation.track, input.object("track"), app)};
  if (!explanation.reference) return json;
  json["sources"].push_back(source_of(explanation.reference->members.at(0).track, input.object("like"), app));
  return json;
}

}  // namespace

std::vector<Route> mix_routes() {
  using enum Route::Method;
  return {{post, "uploads", begin_upload}, {post, "mix", report}};
}

}  // namespace earmark::app
