#include <nlohmann/json.hpp>

#include "earmark/evaluation.hpp"
#include "earmark/text.hpp"

namespace earmark {

std::string to_json(const Evaluation& e) {
  using Json = nlohmann::ordered_json;
  Json out = {{"features", e.features},
              {"learner", e.learner},
              {"recipe", e.recipe},
              {"protocol", printable(e.protocol)},
              {"n", e.answers.size()},
              {"accuracy", e.accuracy},
              {"interval", e.interval},
              {"baseline", e.baseline},
              {"top3", e.top3},
              {"macro_f1", e.macro_f1},
              {"weighted_f1", e.weighted_f1},
              {"sure_share", e.sure_share},
              {"sure_accuracy", e.sure_accuracy},
              {"calibration_error", e.calibration_error},
              {"labels", e.labels}};
  if (e.exclusive) out["confusion"] = e.confusion;
  for (std::size_t i = 0; i < e.per_label.size(); ++i) {
    const auto& f = e.per_label[i];
    out["per_label"][e.labels[i]] = {{"support", f.support}, {"precision", f.precision},
                                     {"recall", f.recall},   {"f1", f.f1},
                                     {"auc", f.auc},         {"accuracy", f.accuracy},
                                     {"missed", f.missed},   {"false_alarms", f.false_alarms},
                                     {"found", f.found}};
  }
  for (const auto& bin : e.calibration) {
    out["calibration"].push_back(
        {{"count", bin.count}, {"confidence", bin.confidence}, {"accuracy", bin.accuracy}});
  }
  for (const auto& path : e.selections) {
    auto& steps = out["selections"].emplace_back(Json::array());
    for (const auto& step : path) steps.push_back({{"feature", step.name}, {"accuracy", step.accuracy}});
  }
  out["notes"] = Json::array();
  for (const auto& note : e.notes) out["notes"].push_back(printable(note));
  return out.dump();
}

}  // namespace earmark
