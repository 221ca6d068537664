#include "evaluate/paired_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unsupported/Eigen/SpecialFunctions>

#include "evaluate/metrics.hpp"

namespace earmark::evaluation {
namespace {

constexpr double outside_interval = 0.05;
constexpr std::ptrdiff_t most_degrees_by_repeats = 9;  // as in one run of ten folds

/// The chance that Student's t lies further from 0 than this.
double two_sided_p(double t, double degrees) {
  return Eigen::numext::betainc(degrees / 2, 0.5, degrees / (degrees + t * t));
}

/// The t beyond which that chance is outside_interval, by bisection.
double critical_t(double degrees) {
  constexpr double tolerance = 1e-10;
  double low = 0;
  double high = 13;  // above the value for one degree of freedom
  while (high - low > tolerance) {
    const double middle = (low + high) / 2;
    (two_sided_p(middle, degrees) > outside_interval ? low : high) = middle;
  }
  return low;
}

/// The counts of each fold, or each group.
std::vector<Count> units_of(const Evaluation& evaluation, Pairing pairing) {
  std::vector<Count> units;
  if (pairing == Pairing::groups) {
    for (const auto& [group, count] : counts_by_group(evaluation.answers)) units.push_back(count);
    return units;
  }
  units.resize(evaluation.folds.size());
  for (const auto& answer : evaluation.answers) units[answer.fold].add(answer.is_right());
  return units;
}

/// A t-test on the units' differences, which is the same for every pair but for those.
class PairedTest {
 public:
  PairedTest(const Evaluation& any, Pairing pairing) {
    double trained = 0;
    for (const auto& fold : any.folds) trained += fold.trained;
    // Nadeau and Bengio's term for the luck of the training examples, which the units share and do not show.
    const double overlap = static_cast<double>(any.answers.size()) / trained;
    const auto groups = std::ssize(counts_by_group(any.answers));
    auto degrees = groups - 1;
    if (pairing == Pairing::groups) {
      variance_factor_ = (1 + overlap) / static_cast<double>(groups);
    } else {
      // Repeats bring no new music. Counted as new folds, they would treble the false alarms on weak
      // features.
      const auto folds = std::ssize(any.folds);
      const double tested_share = overlap / (1 + overlap);
      variance_factor_ = std::max(1 / static_cast<double>(folds), tested_share) + overlap;
      const std::ptrdiff_t folds_a_run = std::ranges::max(any.folds, {}, &FoldFigures::number).number;
      degrees = std::min({degrees, folds - 1, std::max(folds_a_run - 1, most_degrees_by_repeats)});
    }
    degrees_ = static_cast<int>(degrees);
    if (degrees_ > 0) critical_ = critical_t(degrees_);
  }

  Comparison of(std::span<const Count> first, std::span<const Count> second) const {
    const auto units = static_cast<double>(first.size());
    double lead = 0;
    double answers = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
      lead += first[i].right - second[i].right;
      answers += first[i].answers;
    }
    const double difference = lead / answers;
    Comparison result{
        .difference = difference, .interval = {NAN, NAN}, .t = NAN, .degrees_of_freedom = degrees_};
    if (degrees_ == 0) return result;

    // A unit weighs as its size. With equal sizes, this is the usual variance of their differences.
    double variance = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
      const double excess = first[i].right - second[i].right - difference * first[i].answers;
      variance += std::pow(excess / (answers / units), 2) / (units - 1);
    }
    const double error = std::sqrt(variance * variance_factor_);
    constexpr double rounding = 1e-12;
    if (error < rounding) {  // all units agree exactly, so there is no t: the sign test stands in
      result.p = lead == 0 ? 1 : std::exp2(-degrees_);
      return result;
    }
    result.t = difference / error;
    result.interval = {difference - critical_ * error, difference + critical_ * error};
    result.p = two_sided_p(result.t, degrees_);
    return result;
  }

 private:
  int degrees_ = 0;
  double critical_ = 0;
  double variance_factor_ = 0;  ///< from the variance between the units to that of their mean
};

/// Holm's step-down correction. It holds the chance of any false alarm among them all to the stated level.
void correct_by_holm(std::vector<Comparison>& comparisons) {
  std::vector<std::size_t> order(comparisons.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return comparisons[i].p; });
  auto remaining = static_cast<double>(order.size());
  double corrected = 0;
  for (const auto i : order) {
    corrected = std::clamp(remaining * comparisons[i].p, corrected, 1.0);
    comparisons[i].p_holm = corrected;
    --remaining;
  }
}

std::string name_of_test(const Evaluation& evaluation, Pairing pairing) {
  if (pairing == Pairing::groups)
    return "a paired t-test, clustered by group, with Nadeau and Bengio's correction";
  const std::string name = "Nadeau and Bengio's corrected resampled t-test";
  return evaluation.repeats.size() > 1 ? name + " (counting each example once)" : name;
}

/// As the other recipe sees it.
Comparison reversed(Comparison comparison, const std::string& other) {
  comparison.other = other;
  comparison.difference = 0 - comparison.difference;  // a plain minus would make -0 of 0
  comparison.t = 0 - comparison.t;
  comparison.interval = {-comparison.interval[1], -comparison.interval[0]};
  return comparison;
}

}  // namespace

void add_comparisons(std::span<Evaluation> evaluations, Pairing pairing) {
  if (evaluations.size() < 2) return;
  std::vector<std::vector<Count>> units;
  for (auto& evaluation : evaluations) {
    units.push_back(units_of(evaluation, pairing));
    evaluation.paired_test = name_of_test(evaluation, pairing);
  }

  const PairedTest test(evaluations[0], pairing);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::vector<Comparison> comparisons;
  for (std::size_t first = 0; first < units.size(); ++first) {
    for (std::size_t second = first + 1; second < units.size(); ++second) {
      pairs.emplace_back(first, second);
      comparisons.push_back(test.of(units[first], units[second]));
      comparisons.back().other = evaluations[second].name;
    }
  }
  correct_by_holm(comparisons);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [first, second] = pairs[i];
    evaluations[first].comparisons.push_back(comparisons[i]);
    evaluations[second].comparisons.push_back(reversed(comparisons[i], evaluations[first].name));
  }
}

}  // namespace earmark::evaluation
