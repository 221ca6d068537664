#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"
#include "report/assets.hpp"
#include "report/page.hpp"

namespace earmark {
namespace {

using namespace report;

constexpr std::size_t most_points = 5000, most_mistakes = 2000, most_failures = 1000;

Json answer_json(const Answer& answer) {
  return {{"path", url_path(answer.path)},
          {"truth", answer.truth},
          {"best", answer.best},
          {"confidence", rounded(answer.scores[answer.best])}};
}

Json points_of(const Evaluation& e) {
  Json points = Json::array();
  const auto count = std::min(e.positions.size(), most_points);
  for (std::size_t i = 0; i < count; ++i) {
    const auto at = i * e.positions.size() / count;
    auto& point = points.emplace_back(answer_json(e.answers[at]));
    for (const float coordinate : e.positions[at]) point["position"].push_back(rounded(coordinate));
  }
  return points;
}

Json data_of(const Evaluation& e) {
  Json data = Json::parse(to_json(e));
  data["points"] = points_of(e);

  std::vector<const Answer*> mistakes;
  for (const auto& answer : e.answers) {
    if (!answer.is_right()) mistakes.push_back(&answer);
  }
  std::ranges::stable_sort(mistakes, std::greater(), [](const Answer* a) { return a->scores[a->best]; });
  data["mistake_count"] = mistakes.size();
  mistakes.resize(std::min(mistakes.size(), most_mistakes));
  data["mistakes"] = data["feature_figures"] = data["failures"] = Json::array();
  for (const auto* answer : mistakes) data["mistakes"].push_back(answer_json(*answer));

  for (const auto& feature : e.feature_figures) {
    data["feature_figures"].push_back({{"name", feature.name},
                                       {"importance", rounded(feature.importance)},
                                       {"quantiles", feature.quantiles}});
  }
  data["failure_count"] = e.failures.size();
  for (std::size_t i = 0; i < std::min(e.failures.size(), most_failures); ++i)
    data["failures"].push_back(printable(e.failures[i]));
  return data;
}

}  // namespace

std::string to_html(const std::vector<Evaluation>& evaluations) {
  if (evaluations.empty()) throw Error("there is no evaluation to draw");
  Json data = Json::array();
  for (const auto& evaluation : evaluations) data.push_back(data_of(evaluation));
  return page("evaluation", data, {scatter_js, evaluation_js});
}

}  // namespace earmark
