#include "earmark/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/charts.hpp"
#include "report/gallery.hpp"

namespace earmark {
namespace {

using namespace report;

void add_overall(Gallery gallery, Evaluations all) {
  for (const auto table : {summary_table, pairs_table, repeats_table, folds_table, curve_table})
    gallery.add(table(all));
  for (const auto chart : {summary_chart, pca_chart, setting_chart, curve_chart}) gallery.add(chart(all));
}

void add_own(Gallery gallery, const Evaluation& e, bool is_alone) {
  for (const auto make :
       {labels_table, against_rest_table, selection_table, calibration_table, confusion_table}) {
    auto table = make(e);
    table.is_main = table.is_main && is_alone;
    gallery.add(std::move(table));
  }
  for (const auto chart : {confusion_chart, calibration_chart, selection_chart}) gallery.add(chart(e));
  gallery.add(bar_chart(labels_table(e), "F1"));
}

void add_features(Gallery gallery, const Evaluation& e) {
  gallery.add(features_table(e));
  gallery.add(features_chart(e));
  gallery.add(spread_charts(e));
  gallery.add(space_chart(e));
}

}  // namespace

Figures figures_of(const std::vector<Evaluation>& evaluations) {
  Figures figures;
  if (evaluations.empty()) return figures;
  add_overall({figures, {}}, evaluations);
  const bool is_alone = evaluations.size() == 1;
  std::set<std::string> described;  // recipes with the same features share the figures about those
  for (std::size_t i = 0; i < evaluations.size(); ++i) {
    const auto& e = evaluations[i];
    const Owner sole{.evaluation = i};
    const Owner recipe{.name = fmt::format("{} {}", i + 1, e.name), .title = e.name, .evaluation = i};
    const Owner features{.name = e.features, .title = e.features, .evaluation = i};
    add_own({figures, is_alone ? sole : recipe}, e, is_alone);
    if (described.insert(e.features).second) add_features({figures, is_alone ? sole : features}, e);
  }
  return figures;
}

std::vector<std::string> notes_of(const std::vector<Evaluation>& evaluations) {
  std::vector<std::string> notes;
  std::map<std::string, std::vector<std::string_view>> holders;
  for (const auto& e : evaluations) {
    for (const auto& note : e.notes) {
      if (holders[note].empty()) notes.push_back(note);
      holders[note].push_back(e.name);
    }
  }
  for (auto& note : notes) {
    const auto& names = holders[note];
    if (names.size() < evaluations.size()) note = fmt::format("[{}] {}", fmt::join(names, "; "), note);
  }
  return notes;
}

std::vector<std::string> notes_of(const std::vector<Rerun>& reruns) {
  std::vector<std::string> notes;
  for (const auto& rerun : reruns) {
    for (const auto& note : notes_of(rerun.learners)) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  return notes;
}

}  // namespace earmark
