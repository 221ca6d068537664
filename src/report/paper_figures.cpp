// The tables and charts of the papers that Earmark grew from, laid out as there.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "earmark/features.hpp"
#include "earmark/figures.hpp"
#include "report/charts.hpp"
#include "report/gallery.hpp"

namespace earmark {
namespace {

using namespace report;

/// Adds recipes side by side, with their paired tests. `remark` says what the paper has.
void add_comparison(Figures& figures, const Owner& owner, Evaluations evaluations, std::string_view remark) {
  Gallery gallery(figures, owner);
  auto summary = named_summary_table(evaluations);
  summary.caption.text += fmt::format(" {}", remark);
  gallery.add(std::move(summary));
  gallery.add(summary_chart(evaluations));
  for (const auto make : {pairs_table, repeats_table, folds_table}) {
    auto table = make(evaluations);
    table.is_main = false;
    gallery.add(std::move(table));
  }
}

void add_confusion(Figures& figures, std::string_view paper, const Evaluation& e) {
  Gallery gallery(figures, {.name = fmt::format("{} {}", paper, e.learner), .title = e.name});
  gallery.add(confusion_table(e));
  gallery.add(confusion_chart(e));
}

ResultTable one_against_others(Evaluations evaluations) {
  ResultTable table{
      .caption = {.kind = "against-rest",
                  .title = "One label against the others",
                  .text =
                      "Naive Bayes is trained anew for each label. Missed is the share of the label's "
                      "examples that were taken for others, and false alarms the share of the others that "
                      "were taken for it. On its own six genres, the paper's mean accuracy is over 0.77."},
      .columns = {"label", "accuracy", "baseline", "missed", "false alarms"}};
  const auto count = static_cast<double>(evaluations.size());
  std::array<double, 4> means{};
  for (const auto& e : evaluations) {
    const std::array values{e.accuracy, e.baseline, e.per_label[0].missed, e.per_label[0].false_alarms};
    auto& row = table.rows.emplace_back(1, e.labels[0]);
    for (std::size_t i = 0; i < values.size(); ++i) {
      row.push_back(figure(values[i]));
      means[i] += values[i] / count;
    }
  }
  auto& last = table.rows.emplace_back(1, "(mean)");
  for (const double mean : means) last.push_back(figure(mean));
  return table;
}

/// `e` selected from all of the surface features.
ResultTable features_tested(const Evaluation& e) {
  ResultTable table{
      .caption = {.kind = "features",
                  .title = "The features tested",
                  .text = fmt::format(
                      "Whether the paper kept each feature, in how many of {} folds it is selected here, and "
                      "the share of its variance that lies between the labels.",
                      e.selections.size())},
      .columns = {"feature", "in the paper's 13", "folds", "share"},
      .text_columns = 2};
  const auto kept = feature_names("surface13");
  for (const auto& feature : e.feature_figures) {
    std::ptrdiff_t folds = 0;
    for (const auto& path : e.selections)
      folds += std::ranges::count(path, feature.name, &SelectedFeature::name);
    table.rows.push_back({feature.name, std::ranges::count(kept, feature.name) > 0 ? "yes" : "no",
                          std::to_string(folds), figure(feature.importance)});
  }
  return table;
}

void add_surface(Figures& figures, const Rerun& rerun) {
  add_comparison(figures, {.name = "surface learners", .title = "learners on the 13 surface features"},
                 rerun.learners, "On its own six genres, the paper's naive Bayes reaches 0.616.");
  add_comparison(figures, {.name = "surface kinds", .title = "kinds of surface feature"}, rerun.feature_sets,
                 "The learner is naive Bayes.");
  add_confusion(figures, rerun.paper, rerun.learners.at(0));

  Gallery gallery(figures, {.name = rerun.paper});
  const auto against = one_against_others(rerun.two_labels);
  gallery.add(against);
  for (const std::string column : {"accuracy", "missed", "false alarms"}) {
    auto chart = bar_chart(against, column);
    chart.caption.name = "against-rest " + column;
    gallery.add(std::move(chart));
  }
  const auto& selected = rerun.feature_sets.at(rerun.feature_sets.size() - 1);
  gallery.add(features_tested(selected));
  gallery.add(features_chart(selected));
  gallery.add(spread_charts(selected));
}

ResultTable recall_and_precision(Evaluations evaluations) {
  static const std::map<std::string, double> published = {
      {"mlp", 0.9}, {"svm-linear", 0.847}, {"svm-poly", 0.838}, {"knn", 0.842}, {"tree", 0.793}};
  ResultTable table{
      .caption = {.kind = "scores",
                  .title = "Recall and precision of each learner",
                  .text = "F1 is the mean over the labels. The paper's F1 is for its own four genres."},
      .columns = {"learner", "figure"},
      .text_columns = 2};
  std::ranges::copy(evaluations[0].labels, std::back_inserter(table.columns));
  table.columns.insert(table.columns.end(), {"F1", "paper's F1"});
  for (const auto& e : evaluations) {
    std::vector<std::string> recall{e.learner, "recall"};
    std::vector<std::string> precision{e.learner, "precision"};
    for (const auto& label : e.per_label) {
      recall.push_back(figure(label.recall));
      precision.push_back(figure(label.precision));
    }
    recall.insert(recall.end(), {figure(e.macro_f1), figure(published.at(e.learner))});
    precision.resize(recall.size());
    table.rows.insert(table.rows.end(), {recall, precision});
  }
  return table;
}

void add_mfcc(Figures& figures, const Rerun& rerun) {
  Gallery gallery(figures, {.name = rerun.paper});
  gallery.add(space_chart(rerun.learners.at(0)));
  gallery.add(recall_and_precision(rerun.learners));
  add_comparison(figures, {.name = "mfcc learners", .title = "learners on every frame's MFCCs"},
                 rerun.learners, "In the paper, the network does best.");
  for (const auto& e : rerun.learners) add_confusion(figures, rerun.paper, e);
}

ResultTable label_pairs(Evaluations evaluations) {
  ResultTable table{
      .caption = {.kind = "label-pairs",
                  .title = "Pairs of labels, by the nearest mean of the melody's intervals",
                  .text =
                      "The depth is the one that most folds chose. Precision, recall and F1 are means over "
                      "both labels. The paper's F1 is from 0.57 to 0.93 on its own three composers."},
      .columns = {"first", "second", "n", "depth", "precision", "recall", "F1"},
      .text_columns = 2};
  for (const auto& e : evaluations) {
    const auto folds_with = [&](const FoldFigures& fold) {
      return std::ranges::count(e.folds, fold.depth, &FoldFigures::depth);
    };
    const auto mean = [&](double LabelFigures::*part) {
      return figure((e.per_label[0].*part + e.per_label[1].*part) / 2);
    };
    table.rows.push_back({e.labels[0], e.labels[1], std::to_string(e.examples),
                          std::to_string(std::ranges::max(e.folds, {}, folds_with).depth),
                          mean(&LabelFigures::precision), mean(&LabelFigures::recall), figure(e.macro_f1)});
  }
  return table;
}

void add_composer(Figures& figures, const Rerun& rerun) {
  Gallery(figures, {.name = rerun.paper}).add(label_pairs(rerun.two_labels));
  add_comparison(figures, {.name = "composer learners", .title = "learners on all the labels"},
                 rerun.learners, "In the paper, the nearest mean does best.");
}

}  // namespace

Figures figures_of(const std::vector<Rerun>& reruns) {
  Figures figures;
  for (const auto& rerun : reruns) {
    if (rerun.paper == "surface") add_surface(figures, rerun);
    if (rerun.paper == "mfcc") add_mfcc(figures, rerun);
    if (rerun.paper == "composer") add_composer(figures, rerun);
  }
  return figures;
}

}  // namespace earmark
