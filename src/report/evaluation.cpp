#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/csv_output.hpp"
#include "earmark/error.hpp"
#include "earmark/figures.hpp"
#include "earmark/report.hpp"
#include "earmark/text.hpp"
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

/// The surest first. One that was made in several repeats is there once.
std::vector<const Answer*> mistakes_of(const Evaluation& e) {
  std::vector<const Answer*> mistakes;
  for (const auto& answer : e.answers) {
    if (!answer.is_right()) mistakes.push_back(&answer);
  }
  std::ranges::stable_sort(mistakes, std::greater(), &Answer::confidence);
  std::set<std::pair<std::string_view, int>> seen;
  std::erase_if(mistakes,
                [&](const Answer* answer) { return !seen.emplace(answer->path, answer->best).second; });
  return mistakes;
}

Json caption_json(const Caption& caption) {
  Json json = {{"kind", caption.kind},
               {"name", caption.name},
               {"title", printable(caption.title)},
               {"text", caption.text}};
  if (caption.evaluation) json["evaluation"] = *caption.evaluation;
  return json;
}

RealPaths real_paths_of(const std::vector<Evaluation>& evaluations) {
  RealPaths real_paths;
  for (const auto& evaluation : evaluations) {
    for (const auto& answer : evaluation.answers) {
      if (real_paths.contains(answer.path)) continue;
      const auto* entry = cue_entry_of(evaluation, answer);
      real_paths[answer.path] = in_real_folder(entry != nullptr ? entry->path : answer.path);
    }
  }
  return real_paths;
}

std::vector<std::string_view> files_among(const RealPaths& real_paths) {
  std::vector<std::string_view> files;
  for (const auto& [given, real] : real_paths) files.push_back(real);
  return files;
}

class EvaluationPage {
 public:
  EvaluationPage(const std::vector<Evaluation>& evaluations, const std::filesystem::path& file)
      : evaluations_(evaluations),
        real_paths_(real_paths_of(evaluations)),
        places_(places_for(files_among(real_paths_), file)) {}

  /// `results` are evaluations or reruns. With `has_details`, each evaluation can be seen by itself, with its
  /// examples.
  std::string html(const auto& results, bool has_details) const {
    auto figures = figures_of(results);
    Json data = {{"evaluations", Json::array()},
                 {"tables", Json::array()},
                 {"charts", Json::array()},
                 {"notes", shown(notes_of(results))}};
    for (const auto& e : evaluations_) {
      if (has_details) data["evaluations"].push_back(details_of(e));
    }
    for (auto& table : figures.tables) {
      table.caption.text = places_.scrubbed(table.caption.text);
      auto& json = data["tables"].emplace_back(caption_json(table.caption));
      json["columns"] = table.columns;
      json["rows"] = table.rows;
      json["text_columns"] = table.text_columns;
      json["files"] = {
          {"csv", marked_for_excel(to_csv(table))}, {"md", to_markdown(table)}, {"tex", to_latex(table)}};
    }
    for (const auto& chart : figures.charts)
      data["charts"].emplace_back(caption_json(chart.caption))["files"] = {{"svg", chart.svg}};
    return page("evaluation", data, places_, "pages/evaluation.js");
  }

 private:
  /// Fit to share, and followed by the failures.
  std::vector<std::string> shown(std::vector<std::string> notes) const {
    for (auto& note : notes) note = places_.scrubbed(note);
    const auto& failures = evaluations_[0].failures;
    for (std::size_t i = 0; i < std::min(failures.size(), most_failures); ++i)
      notes.push_back(places_.scrubbed_failure(failures[i]));
    if (failures.size() > most_failures)
      notes.push_back(fmt::format("In all, {} files could not be read.", failures.size()));
    return notes;
  }

  Json details_of(const Evaluation& e) const {
    auto mistakes = mistakes_of(e);
    const auto mistake_count = mistakes.size();
    mistakes.resize(std::min(mistake_count, most_mistakes));
    Json listed = Json::array();
    for (const auto* answer : mistakes) listed.push_back(answer_json(e, *answer));
    return {{"name", e.name},
            {"features", e.features},
            {"recipe", places_.scrubbed(e.recipe)},
            {"protocol", places_.scrubbed(e.protocol)},
            {"n", e.examples},
            {"labels", e.labels},
            {"accuracy", e.accuracy},
            {"interval", e.interval},
            {"baseline", e.baseline},
            {"macro_f1", e.macro_f1},
            {"weighted_f1", e.weighted_f1},
            {"top3", e.top3},
            {"sure_share", e.sure_share},
            {"sure_accuracy", e.sure_accuracy},
            {"points", points_of(e)},
            {"mistake_count", mistake_count},
            {"mistakes", listed}};
  }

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

  const std::vector<Evaluation>& evaluations_;
  RealPaths real_paths_;
  Places places_;
};

}  // namespace

std::string to_html(const std::vector<Evaluation>& evaluations, const std::filesystem::path& file) {
  if (evaluations.empty()) throw Error("there is no evaluation to draw");
  return EvaluationPage(evaluations, file).html(evaluations, true);
}

std::string to_html(const std::vector<Rerun>& reruns, const std::filesystem::path& file) {
  const auto evaluations = evaluations_of(reruns);
  if (evaluations.empty()) throw Error("there is no evaluation to draw");
  return EvaluationPage(evaluations, file).html(reruns, false);
}

}  // namespace earmark
