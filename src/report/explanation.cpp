#include "earmark/report.hpp"
#include "report/explanation_json.hpp"

namespace earmark {
namespace {

using namespace report;

/// What the page needs to name and play a track.
Json playable(const Track& track, std::string_view path, const Places& places) {
  Json json = report::to_json(places.of(path));
  json.update(entry_json(track));
  return json;
}

}  // namespace

std::string to_html(const Explanation& explanation, const std::filesystem::path& file) {
  const auto path = in_real_folder(explanation.track.number == 0 ? explanation.path : explanation.track.path);
  std::vector<std::string_view> files = {path};
  const auto* typical = explanation.reference ? &explanation.reference->members.at(0).track : nullptr;
  if (typical != nullptr) files.emplace_back(typical->path);
  const auto places = places_for(files, file);

  Json data = data_of(explanation);
  data["track"] = playable(explanation.track, path, places);
  if (typical != nullptr) data["reference_track"] = playable(*typical, typical->path, places);
  if (data.contains("message")) data["message"] = places.scrubbed(explanation.message);
  return page("a track explained", data, places, "pages/explanation.js");
}

}  // namespace earmark
