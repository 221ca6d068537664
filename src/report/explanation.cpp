#include "earmark/report.hpp"
#include "report/explanation_json.hpp"

namespace earmark {
using namespace report;

std::string to_html(const Explanation& explanation, const std::filesystem::path& file) {
  const auto path = in_real_folder(explanation.track.number == 0 ? explanation.path : explanation.track.path);
  const auto places = places_for({path}, file);
  Json data = data_of(explanation);
  data["track"] = report::to_json(places.of(path));
  data["track"].update(entry_json(explanation.track));
  if (data.contains("message")) data["message"] = places.scrubbed(explanation.message);
  return page("a track explained", data, places, "pages/explanation.js");
}

}  // namespace earmark
