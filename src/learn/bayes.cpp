#include "learn/learners.hpp"

namespace earmark::learn {

Bayes fit_bayes(const Problem& problem, const Indices& rows, const Bayes* parent) {
  const Index labels = problem.y.cols();
  const Index columns = problem.x.cols();
  const float least_variance = 1e-4f / static_cast<float>(columns);  // of a column's usual variance
  const float parent_weight = parent != nullptr ? 2 : 0;             // in rows

  Vector totals = Vector::Constant(labels, parent_weight);
  Matrix means = Matrix::Zero(labels, columns);
  Matrix variances = Matrix::Zero(labels, columns);
  if (parent != nullptr) {
    means = parent_weight * parent->means;
    variances = parent_weight / parent->precisions.array();
  }
  const auto for_each_label_of_a_row = [&](auto visit) {
    for (const Index row : rows) {
      for (Index label = 0; label < labels; ++label) {
        if (problem.y(row, label) > 0) visit(problem.x.row(row), label, problem.weights[row]);
      }
    }
  };
  for_each_label_of_a_row([&](auto x, Index label, float weight) {
    totals[label] += weight;
    means.row(label) += weight * x;
  });
  means.array().colwise() /= totals.transpose().array();
  for_each_label_of_a_row([&](auto x, Index label, float weight) {
    variances.row(label) += weight * (x - means.row(label)).cwiseAbs2();
  });

  const Matrix precisions =
      ((variances.array().colwise() / totals.transpose().array()) + least_variance).inverse();
  constexpr float share_out_of_priors = 0.9f;  // of the parent's weight; the rest keeps every label possible
  const Vector priors = (totals.array() - share_out_of_priors * parent_weight).log();
  return {.means = means,
          .precisions = precisions,
          .constants = priors + precisions.array().log().matrix().rowwise().sum().transpose() / 2};
}

}  // namespace earmark::learn
