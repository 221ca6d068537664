#include <algorithm>
#include <map>

#include "earmark/error.hpp"
#include "earmark/report.hpp"
#include "report/page.hpp"

namespace earmark {
namespace {

using namespace report;

constexpr std::size_t most_points = 5000;
constexpr std::size_t most_mistakes = 2000;
constexpr std::size_t most_failures = 1000;

/// The examples' files, from their paths as they were given to their real ones.
using RealPaths = std::map<std::string_view, std::string>;

const Track* cue_entry_of(const Evaluation& e, const Answer& answer) {
  const auto found = e.cue_entries.find(answer.path);
  return found == e.cue_entries.end() ? nullptr : &found->second;
}

class PageData {
 public:
  PageData(const RealPaths& real_paths, const Places& places) : real_paths_(real_paths), places_(places) {}

  Json of(const Evaluation& e) const {
    Json data = Json::parse(earmark::to_json(e));
    data["protocol"] = places_.scrubbed(e.protocol);
    data["recipe"] = places_.scrubbed(e.recipe);
    data["notes"] = Json::array();
    for (const auto& note : e.notes) data["notes"].push_back(places_.scrubbed(note));
    data["failure_count"] = e.failures.size();
    data["failures"] = Json::array();
    for (std::size_t i = 0; i < std::min(e.failures.size(), most_failures); ++i)
      data["failures"].push_back(places_.scrubbed_failure(e.failures[i]));

    data["points"] = points_of(e);
    data["mistake_count"] = e.answers.size() - std::ranges::count_if(e.answers, &Answer::is_right);
    data["mistakes"] = surest_mistakes_of(e);
    data["feature_figures"] = Json::array();
    for (const auto& feature : e.feature_figures) {
      data["feature_figures"].push_back({{"name", feature.name},
                                         {"importance", rounded(feature.importance)},
                                         {"quantiles", feature.quantiles}});
    }
    return data;
  }

 private:
  Json answer_json(const Evaluation& e, const Answer& answer) const {
    Json json = report::to_json(places_.of(real_paths_.at(answer.path)));
    if (const auto* entry = cue_entry_of(e, answer)) json.update(entry_json(*entry));
    json["truth"] = answer.truth;
    json["best"] = answer.best;
    json["confidence"] = rounded(answer.confidence);
    return json;
  }

  Json points_of(const Evaluation& e) const {
    Json points = Json::array();
    const auto count = std::min(e.positions.size(), most_points);
    for (std::size_t i = 0; i < count; ++i) {
      const auto at = i * e.positions.size() / count;
      auto& point = points.emplace_back(answer_json(e, e.answers[at]));
      for (const float coordinate : e.positions[at]) point["position"].push_back(rounded(coordinate));
    }
    return points;
  }

  Json surest_mistakes_of(const Evaluation& e) const {
    std::vector<const Answer*> mistakes;
    for (const auto& answer : e.answers) {
      if (!answer.is_right()) mistakes.push_back(&answer);
    }
    std::ranges::stable_sort(mistakes, std::greater(), &Answer::confidence);
    mistakes.resize(std::min(mistakes.size(), most_mistakes));
    Json json = Json::array();
    for (const auto* answer : mistakes) json.push_back(answer_json(e, *answer));
    return json;
  }

  const RealPaths& real_paths_;
  const Places& places_;
};

}  // namespace

std::string to_html(const std::vector<Evaluation>& evaluations, const std::filesystem::path& file) {
  if (evaluations.empty()) throw Error("there is no evaluation to draw");
  RealPaths real_paths;
  std::vector<std::string_view> tracks;
  for (const auto& evaluation : evaluations) {
    for (const auto& answer : evaluation.answers) {
      if (real_paths.contains(answer.path)) continue;
      const auto* entry = cue_entry_of(evaluation, answer);
      auto& real_path = real_paths[answer.path];
      real_path = in_real_folder(entry != nullptr ? entry->path : answer.path);
      tracks.push_back(real_path);
    }
  }
  const auto places = places_for(tracks, file);
  const PageData page_data(real_paths, places);
  Json data = Json::array();
  for (const auto& evaluation : evaluations) data.push_back(page_data.of(evaluation));
  return page("evaluation", data, places, "pages/evaluation.js");
}

}  // namespace earmark
