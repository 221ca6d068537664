#include "earmark/report.hpp"
#include "earmark/text.hpp"
#include "report/page.hpp"

namespace earmark {
namespace {

using namespace report;

/// Each model's part, as in a scan's line.
Json answers_of(const std::vector<Prediction>& predictions, const std::vector<Model>& models) {
  Json answers;
  for (std::size_t i = 0; i < models.size(); ++i) {
    auto& answer = answers[printable(models[i].name())] = Json::parse(to_json(predictions[i], models[i]));
    answer["familiar"] = predictions[i].familiar;
  }
  return answers;
}

/// All but the path.
Json data_of(const Explanation& e) {
  Json data = {{"seconds", rounded(e.seconds)}, {"models", answers_of(e.predictions, e.models)}};
  if (!e.message.empty()) data["message"] = printable(e.message);
  for (const auto& stretch : e.stretches) {
    data["stretches"].push_back({{"start", rounded(stretch.start)},
                                 {"end", rounded(stretch.end)},
                                 {"is_music", stretch.is_music},
                                 {"models", answers_of(stretch.predictions, e.models)}});
  }
  if (e.like.empty()) return data;
  data["like"] = printable(e.like);
  data["peers"] = e.peers;
  for (const auto& trait : e.traits) {
    data["traits"].push_back(
        {{"feature", trait.feature},
         {"name", trait.name},
         {"unit", trait.unit},
         {"digits", trait.digits},
         {"value", rounded(trait.value)},
         {"usual", {rounded(trait.usual[0]), rounded(trait.usual[1]), rounded(trait.usual[2])}},
         {"rank", rounded(trait.rank)},
         {"difference", trait.difference}});
  }
  return data;
}

}  // namespace

std::string to_json(const Explanation& explanation) {
  // The path goes in as text, since nlohmann-json cannot spell bytes that are not UTF-8.
  return R"({"path":)" + json_string(explanation.path) + ',' + data_of(explanation).dump().substr(1);
}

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
