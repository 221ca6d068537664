#include "model/candidates.hpp"

namespace earmark::model {

std::vector<Prediction> choose_candidates(const Definition& model, const learn::Table& table) {
  const Index width = table.columns() / model.candidates;
  const auto parts = Matrix::Map(table.dense().data(), table.rows() * model.candidates, width);
  const Matrix part_odds = learn::run(model.scorer.stages, parts);

  // The last column stands for none of them.
  Matrix odds = Matrix::Zero(table.rows(), model.candidates + 1);
  odds.leftCols(model.candidates) = Matrix::Map(part_odds.data(), table.rows(), model.candidates);
  const Matrix probabilities = learn::probabilities_of(odds, true);

  const auto passed = pass_gates(model, table);
  std::vector<Prediction> predictions(table.examples());
  for (Index i = 0; i < table.examples(); ++i) {
    Index best = 0;
    const float confidence = probabilities.row(i).head(model.candidates).maxCoeff(&best);
    const double number = parts(i * model.candidates + best, 0);
    if (passed[i] && odds.row(i).allFinite() && number > 0) {
      predictions[i] = {.number = number, .confidence = confidence, .sure = confidence >= model.threshold};
    } else {
      predictions[i].familiar = false;
    }
  }
  return predictions;
}

}  // namespace earmark::model
