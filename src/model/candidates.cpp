#include "model/candidates.hpp"

#include <algorithm>

namespace earmark::model {
namespace {

constexpr float tolerance = 0.04f;  // the share of the larger by which two numbers may differ and be the same

bool is_multiple(float a, float b, float factor) {
  return std::abs(std::max(a, b) - factor * std::min(a, b)) < tolerance * std::max(a, b);
}

/// The chance that a candidate is right, or is one of these multiples or fractions of the right one.
float chance_with_multiples(const Vector& numbers, const Vector& chances, Index place,
                            std::initializer_list<float> factors) {
  float sum = 0;
  for (Index other = 0; other < numbers.size(); ++other) {
    const auto is_related = [&](float factor) { return is_multiple(numbers[place], numbers[other], factor); };
    if (std::ranges::any_of(factors, is_related)) sum += chances[other];
  }
  return sum;
}

/// To be out by a factor of 2 or 3 is a lesser mistake than any other, so such candidates support each other.
/// models/tempo.py repeats this choice for its cross-validation.
Index best_of(const Vector& numbers, const Vector& chances) {
  constexpr float support_weight = 2;
  Vector merits = chances;
  for (Index i = 0; i < merits.size(); ++i)
    merits[i] += support_weight * chance_with_multiples(numbers, chances, i, {1, 2, 3});
  Index best = 0;
  merits.maxCoeff(&best);
  return best;
}

/// A row for each example: the log odds of each candidate, and then 0 for none of them.
Matrix odds_of(const Definition& model, const learn::Table& table) {
  const auto& [count, columns, summary, least_chance] = model.candidates;
  Matrix inputs(table.rows(), candidate_inputs(model, table.columns()));
  inputs.rightCols(inputs.cols() - columns) = summary.score(table);
  Matrix odds = Matrix::Zero(table.rows(), count + 1);
  for (Index i = 0; i < count; ++i) {
    inputs.leftCols(columns) = table.dense().middleCols(i * columns, columns);
    const Matrix scores = learn::run(model.scorer.stages, inputs);
    odds.col(i) =
        (inputs.col(0).array() > 0 && scores.array().isFinite()).select(scores, learn::lowest_exponent);
  }
  return odds;
}

}  // namespace

std::vector<Prediction> choose_candidates(const Definition& model, const learn::Table& table) {
  const auto& candidates = model.candidates;
  const Matrix all_chances = learn::probabilities_of(odds_of(model, table), true);
  std::vector<Prediction> predictions(table.examples(), {.familiar = false});
  for (Index i = 0; i < table.examples(); ++i) {
    const Vector numbers = table.dense()(i, Eigen::seqN(0, candidates.count, candidates.columns));
    const Vector chances = all_chances.row(i).head(candidates.count);
    if (!(chances.sum() > candidates.least_chance)) continue;
    const Index best = best_of(numbers, chances);
    predictions[i] = {.best = {.confidence = chance_with_multiples(numbers, chances, best, {1, 2, 4})},
                      .number = numbers[best],
                      .confidence = chances[best],
                      .sure = chances[best] >= model.threshold};
  }
  return predictions;
}

Index candidate_inputs(const Definition& model, Index columns) {
  const auto& candidates = model.candidates;
  const bool is_one_row = model.features == "groove";
  const bool parts_fit = candidates.columns > 0 && candidates.count <= columns / candidates.columns;
  if (!is_one_row || !parts_fit || model.number.empty()) return 0;
  const Index summary_columns = candidates.summary.outputs(columns);
  return summary_columns > 0 ? candidates.columns + summary_columns : 0;
}

}  // namespace earmark::model
