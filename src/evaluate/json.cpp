#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "earmark/evaluation.hpp"
#include "earmark/text.hpp"

namespace earmark {
namespace {

using Json = nlohmann::ordered_json;

/// As 0.3, and not as the nearest float's 0.30000001.
Json setting_json(std::optional<float> setting) {
  return setting ? Json::parse(fmt::to_string(*setting)) : Json();
}

void add_folds(const Evaluation& e, Json& out) {
  for (const auto& fold : e.folds) {
    auto& json = out["folds"].emplace_back(Json{{"seed", fold.seed},
                                                {"fold", fold.number},
                                                {"trained", fold.trained},
                                                {"tested", fold.tested},
                                                {"accuracy", fold.accuracy},
                                                {"macro_f1", fold.macro_f1}});
    if (fold.setting) json["setting"] = setting_json(fold.setting);
    if (fold.depth > 0) json["depth"] = fold.depth;
  }
  for (const auto& repeat : e.repeats) {
    out["repeats"].push_back(
        {{"seed", repeat.seed}, {"accuracy", repeat.accuracy}, {"macro_f1", repeat.macro_f1}});
  }
  for (const auto& point : e.curve) {
    out["learning_curve"].push_back({{"share", point.share},
                                     {"trained", point.trained},
                                     {"accuracy", point.accuracy},
                                     {"interval", point.interval},
                                     {"training_accuracy", point.training_accuracy}});
  }
}

void add_comparisons(const Evaluation& e, Json& out) {
  if (!e.comparisons.empty()) out["paired_test"] = e.paired_test;
  for (const auto& comparison : e.comparisons) {
    out["comparisons"].push_back({{"other", comparison.other},
                                  {"difference", comparison.difference},
                                  {"interval", comparison.interval},
                                  {"t", comparison.t},
                                  {"df", comparison.degrees_of_freedom},
                                  {"p", comparison.p},
                                  {"p_holm", comparison.p_holm}});
  }
}

}  // namespace

std::string to_json(const Evaluation& e) {
  Json out = {{"features", e.features},
              {"learner", e.learner},
              {"name", e.name},
              {"recipe", e.recipe},
              {"protocol", printable(e.protocol)},
              {"n", e.examples},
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
  if (e.pca > 0) out["pca"] = e.pca;
  if (e.depth > 0) out["depth"] = e.depth;
  if (e.setting) out["setting"] = setting_json(e.setting);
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
    for (const auto& step : path) {
      steps.push_back({{"feature", step.name}, {"accuracy", step.accuracy}});
      if (!step.meaning.empty()) steps.back()["meaning"] = step.meaning;
    }
  }
  add_folds(e, out);
  add_comparisons(e, out);
  out["notes"] = Json::array();
  for (const auto& note : e.notes) out["notes"].push_back(printable(note));
  return out.dump();
}

}  // namespace earmark
