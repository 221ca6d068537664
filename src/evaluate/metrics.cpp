#include "evaluate/metrics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace earmark {

bool Answer::is_right() const { return std::ranges::count(truth, best) > 0; }

namespace evaluation {
namespace {

constexpr double z = 1.96;  // standard errors on either side of a 95% interval
constexpr int calibration_bins = 10;
constexpr double seldom = 1.0 / 3;  // of a label's examples

double ratio(double part, double whole) { return whole > 0 ? part / whole : NAN; }

double share_of(const std::vector<Answer>& answers, auto test) {
  return ratio(static_cast<double>(std::ranges::count_if(answers, test)),
               static_cast<double>(answers.size()));
}

Count total_of(const GroupCounts& groups) {
  Count total;
  for (const auto& [group, count] : groups) {
    total.right += count.right;
    total.answers += count.answers;
  }
  return total;
}

/// The chance that an example with the label scores above one without. Counts are [without, with].
double area_under_curve(const std::map<float, std::array<double, 2>>& counts_by_score) {
  double without = 0;
  double with = 0;
  double wins = 0;
  for (const auto& [score, counts] : counts_by_score) {
    wins += counts[1] * (without + counts[0] / 2);
    without += counts[0];
    with += counts[1];
  }
  return ratio(wins, with * without);
}

/// Where an example has one label, the best one counts, sure or not. Otherwise those that are given count.
std::span<const int> taken_for(const Answer& answer, bool exclusive) {
  return exclusive ? std::span(&answer.best, 1) : std::span(answer.given);
}

LabelFigures figures_of(const Evaluation& evaluation, int label) {
  double counts[2][2] = {};  // [has it][is taken for it]
  double found = 0;
  std::map<float, std::array<double, 2>> counts_by_score;
  for (const auto& answer : evaluation.answers) {
    const bool has = std::ranges::count(answer.truth, label) > 0;
    const bool given = std::ranges::count(answer.given, label) > 0;
    ++counts[has][std::ranges::count(taken_for(answer, evaluation.exclusive), label)];
    found += has && given;
    ++counts_by_score[answer.scores[label]][has];
  }
  const double hits = counts[1][1];
  const double misses = counts[1][0];
  const double alarms = counts[0][1];
  const double passes = counts[0][0];
  return {.support = static_cast<int>(hits + misses),
          .precision = ratio(hits, hits + alarms),
          .recall = ratio(hits, hits + misses),
          .f1 = ratio(2 * hits, 2 * hits + misses + alarms),
          .auc = area_under_curve(counts_by_score),
          .accuracy = ratio(hits + passes, hits + misses + alarms + passes),
          .missed = ratio(misses, hits + misses),
          .false_alarms = ratio(alarms, alarms + passes),
          .found = ratio(found, hits + misses)};
}

void add_label_figures(Evaluation& evaluation) {
  double present = 0;
  double supports = 0;
  for (int label = 0; label < std::ssize(evaluation.labels); ++label) {
    const auto& figures = evaluation.per_label.emplace_back(figures_of(evaluation, label));
    if (figures.support == 0) continue;
    evaluation.macro_f1 += figures.f1;
    evaluation.weighted_f1 += figures.f1 * figures.support;
    evaluation.baseline =
        std::max(evaluation.baseline, ratio(figures.support, static_cast<double>(evaluation.answers.size())));
    present += 1;
    supports += figures.support;
  }
  evaluation.macro_f1 = ratio(evaluation.macro_f1, present);
  evaluation.weighted_f1 = ratio(evaluation.weighted_f1, supports);
}

/// The accuracy and the macro F1 of a part of the answers.
class PartFigures {
 public:
  explicit PartFigures(const Evaluation& evaluation)
      : exclusive_(evaluation.exclusive), labels_(evaluation.labels.size()) {}

  void add(const Answer& answer) {
    count_.add(answer.is_right());
    for (const int label : answer.truth) ++labels_[label].support;
    for (const int label : taken_for(answer, exclusive_)) {
      ++labels_[label].taken;
      labels_[label].hits += std::ranges::count(answer.truth, label) > 0;
    }
  }

  double accuracy() const { return ratio(count_.right, count_.answers); }

  double macro_f1() const {
    double sum = 0;
    double present = 0;
    for (const auto& [support, taken, hits] : labels_) {
      if (support == 0) continue;
      sum += 2 * hits / (support + taken);
      ++present;
    }
    return ratio(sum, present);
  }

 private:
  struct LabelCount {
    double support = 0, taken = 0, hits = 0;
  };

  bool exclusive_;
  Count count_;
  std::vector<LabelCount> labels_;
};

void add_fold_figures(Evaluation& evaluation) {
  auto& folds = evaluation.folds;
  if (folds.empty()) return;
  std::vector by_fold(folds.size(), PartFigures(evaluation));
  std::map<std::uint64_t, PartFigures> by_seed;
  for (const auto& answer : evaluation.answers) {
    by_fold[answer.fold].add(answer);
    by_seed.try_emplace(folds[answer.fold].seed, evaluation).first->second.add(answer);
  }
  for (std::size_t i = 0; i < folds.size(); ++i) {
    folds[i].accuracy = by_fold[i].accuracy();
    folds[i].macro_f1 = by_fold[i].macro_f1();
  }
  for (const auto& [seed, part] : by_seed)
    evaluation.repeats.push_back({.seed = seed, .accuracy = part.accuracy(), .macro_f1 = part.macro_f1()});
}

void add_calibration(Evaluation& evaluation) {
  auto& bins = evaluation.calibration;
  bins.resize(calibration_bins);
  for (const auto& answer : evaluation.answers) {
    const int place = static_cast<int>(calibration_bins * answer.confidence);
    auto& bin = bins[std::clamp(place, 0, calibration_bins - 1)];
    ++bin.count;
    bin.confidence += answer.confidence;
    bin.accuracy += answer.is_right();
  }
  std::erase_if(bins, [](const CalibrationBin& bin) { return bin.count == 0; });
  for (auto& bin : bins) {
    evaluation.calibration_error +=
        std::abs(bin.confidence - bin.accuracy) / static_cast<double>(evaluation.answers.size());
    bin.confidence /= bin.count;
    bin.accuracy /= bin.count;
  }
}

/// A high accuracy can hide a small label that the model never gives.
void note_seldom_found(Evaluation& evaluation) {
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < evaluation.labels.size(); ++i) {
    const auto& figures = evaluation.per_label[i];
    if (figures.support == 0 || figures.found >= seldom) continue;
    labels.push_back(fmt::format("{} ({:.0f} of {})", evaluation.labels[i], figures.found * figures.support,
                                 figures.support));
  }
  if (labels.empty()) return;
  evaluation.notes.push_back(
      fmt::format("Seldom or never found in their own examples: {}.", fmt::join(labels, ", ")));
}

/// A tie counts against a label, unless it was the answer.
bool is_in_top3(const Answer& answer) {
  const auto is_high = [&](int label) {
    return std::ranges::count_if(answer.scores, [&](float score) { return score >= answer.scores[label]; }) <=
           3;
  };
  return answer.is_right() || std::ranges::any_of(answer.truth, is_high);
}

}  // namespace

GroupCounts counts_by_group(const std::vector<Answer>& answers) {
  GroupCounts groups;
  for (const auto& answer : answers) groups[answer.group].add(answer.is_right());
  return groups;
}

double accuracy_of(const GroupCounts& groups) {
  return ratio(total_of(groups).right, total_of(groups).answers);
}

std::array<double, 2> interval_of(const GroupCounts& groups, double examples) {
  const double accuracy = accuracy_of(groups);
  const double answers = total_of(groups).answers;
  double variance = 0;
  for (const auto& [group, count] : groups)
    variance += std::pow((count.right - accuracy * count.answers) / answers, 2);
  const double spread = accuracy * (1 - accuracy);
  const double n = variance > 0 ? std::min(examples, spread / variance) : static_cast<double>(groups.size());
  const double centre = accuracy + z * z / (2 * n);
  const double reach = z * std::sqrt(spread / n + z * z / (4 * n * n));
  return {std::max(0.0, (centre - reach) / (1 + z * z / n)),
          std::min(1.0, (centre + reach) / (1 + z * z / n))};
}

void add_figures(Evaluation& evaluation) {
  const auto& answers = evaluation.answers;
  evaluation.accuracy = share_of(answers, &Answer::is_right);
  evaluation.interval = interval_of(counts_by_group(answers), static_cast<double>(evaluation.examples));
  evaluation.top3 = share_of(answers, is_in_top3);
  evaluation.sure_share = share_of(answers, &Answer::sure);
  evaluation.sure_accuracy =
      ratio(share_of(answers, [](const Answer& a) { return a.sure && a.is_right(); }), evaluation.sure_share);
  add_label_figures(evaluation);
  note_seldom_found(evaluation);
  add_calibration(evaluation);
  add_fold_figures(evaluation);
  if (!evaluation.exclusive) return;
  evaluation.confusion.assign(evaluation.labels.size(), std::vector<int>(evaluation.labels.size()));
  for (const auto& answer : answers) ++evaluation.confusion[answer.truth[0]][answer.best];
}

}  // namespace evaluation
}  // namespace earmark
