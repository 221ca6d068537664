#include "learn/stages.hpp"

#include <algorithm>

#include "learn/table.hpp"

namespace earmark::learn {
namespace {

constexpr Index rows_at_once = 1024;  // so that kernels and distances take bounded memory
constexpr Index highest_degree = 9;
constexpr float spare_votes = 0.25f;  // for each label, so that one without a vote is not impossible

/// Changes each row through an aligned copy. Eigen rounds exp, log and sums by where the values lie in
/// memory, and a track's scores must not depend on which others are scored with it.
Matrix each_row(Matrix x, auto change) {
  Eigen::Array<float, 1, Eigen::Dynamic> copy(x.cols());
  for (auto row : x.rowwise()) {
    copy = row;
    change(copy);
    row = copy;
  }
  return x;
}

}  // namespace

Matrix squared_distances(const MatrixView& a, const MatrixView& b) {
  Matrix distances = row_products(a, b);
  const Vector b_norms = b.rowwise().squaredNorm().transpose();
  for (Index i = 0; i < a.rows(); ++i) {
    distances.row(i) = (a.row(i).squaredNorm() + b_norms.array() - 2 * distances.row(i).array()).max(0);
  }
  return distances;
}

Matrix log_softmax(Matrix scores) {
  return each_row(std::move(scores), [](auto& row) {
    row -= row.maxCoeff();
    row -= std::log(row.max(lowest_exponent).exp().sum());
  });
}

Matrix probabilities_of(Matrix scores, bool exclusive) {
  if (exclusive)
    return each_row(log_softmax(std::move(scores)), [](auto& row) { row = row.max(lowest_exponent).exp(); });
  return each_row(std::move(scores),
                  [](auto& row) { row = 1 / (1 + (-row.max(lowest_exponent).min(-lowest_exponent)).exp()); });
}

Matrix Scale::apply(Matrix x) const {
  for (auto row : x.rowwise()) row = row.cwiseProduct(scale) + shift;
  return x;
}

Index Scale::outputs(Index inputs) const {
  return scale.size() == inputs && shift.size() == inputs ? inputs : 0;
}

Matrix Linear::apply(const MatrixView& x) const {
  Matrix y = product(x, weights);
  y.rowwise() += bias;
  return y;
}

Index Linear::outputs(Index inputs) const {
  return weights.rows() == inputs && weights.cols() == bias.size() ? bias.size() : 0;
}

Matrix Softmax::apply(Matrix x) const { return probabilities_of(std::move(x), true); }

Matrix SquareRoot::apply(Matrix x) const {
  return each_row(std::move(x), [](auto& row) { row = row.max(0).sqrt(); });
}

Matrix Logarithm::apply(Matrix x) const {
  return each_row(std::move(x), [&](auto& row) { row.head(count) = row.head(count).max(1e-20f).log(); });
}

Index Pick::outputs(Index inputs) const {
  return std::ranges::all_of(columns, [&](Index i) { return i >= 0 && i < inputs; }) ? std::ssize(columns)
                                                                                     : 0;
}

Matrix Kernel::apply(const Matrix& x) const {
  if (degree == 0) {
    return each_row(squared_distances(x, support),
                    [&](auto& row) { row = (-gamma * row).max(lowest_exponent).exp(); });
  }
  const Matrix base = gamma * row_products(x, support).array() + 1;
  Matrix power = base;
  for (Index i = 1; i < degree; ++i) power.array() *= base.array();
  return power;
}

Index Kernel::outputs(Index inputs) const {
  return support.cols() == inputs && degree >= 0 && degree <= highest_degree ? support.rows() : 0;
}

Matrix Neighbours::apply(const Matrix& x) const {
  const Matrix distances =
      squared_distances(x, support).unaryExpr([](float d) { return std::isnan(d) ? INFINITY : d; });
  Matrix shares = Matrix::Zero(x.rows(), votes.cols());
  for (Index i = 0; i < x.rows(); ++i) {
    Indices nearest = first_indices(support.rows());
    std::ranges::partial_sort(nearest, nearest.begin() + k, {},
                              [&](Index j) { return std::pair(distances(i, j), j); });
    float total = 0;
    for (const Index j : std::span(nearest).first(k)) {
      const float closeness = 1 / std::sqrt(std::clamp(distances(i, j), 1e-6f, 1e30f));
      shares.row(i) += closeness * votes.row(j);
      total += closeness * votes.row(j).maxCoeff();
    }
    shares.row(i) /= total;
  }
  return each_row(std::move(shares),
                  [&](auto& row) { row = (row + spare_votes / static_cast<float>(k)).log(); });
}

Index Neighbours::outputs(Index inputs) const {
  return support.cols() == inputs && votes.rows() == support.rows() && k > 0 && k <= votes.rows()
             ? votes.cols()
             : 0;
}

Matrix Bayes::apply(const Matrix& x) const {
  Matrix scores = constants.replicate(x.rows(), 1);
  for (Index i = 0; i < x.rows() && means.size() > 0; ++i) {
    for (Index label = 0; label < means.rows(); ++label) {
      scores(i, label) -= (x.row(i) - means.row(label)).cwiseAbs2().dot(precisions.row(label)) / 2;
    }
  }
  return each_row(log_softmax(std::move(scores)), [](auto& row) { row = -(1 - row).log(); });
}

Index Bayes::outputs(Index inputs) const {
  const auto fits = [&](const Matrix& part) {
    return part.rows() == constants.size() && part.cols() == inputs;
  };
  return means.size() == 0 || (fits(means) && fits(precisions)) ? constants.size() : 0;
}

Matrix Tree::apply(const Matrix& x) const {
  Matrix scores(x.rows(), leaves[0].constants.size());
  for (Index i = 0; i < x.rows(); ++i) {
    Index node = 0;
    while (columns[node] >= 0) node = x(i, columns[node]) <= thresholds[node] ? node + 1 : links[node];
    scores.row(i) = leaves[links[node]].apply(x.row(i));
  }
  return scores;
}

Index Tree::outputs(Index inputs) const {
  const Index nodes = std::ssize(columns);
  if (nodes == 0 || leaves.empty() || std::ssize(links) != nodes || std::ssize(thresholds) != nodes) return 0;
  for (Index node = 0; node < nodes; ++node) {
    const Index link = links[node];
    const bool is_leaf = columns[node] < 0;
    if (is_leaf && (link < 0 || link >= std::ssize(leaves))) return 0;
    if (!is_leaf && (columns[node] >= inputs || link <= node || link >= nodes)) return 0;
  }
  const Index labels = leaves[0].outputs(inputs);
  return std::ranges::all_of(leaves, [&](const Bayes& leaf) { return leaf.outputs(inputs) == labels; })
             ? labels
             : 0;
}

Matrix run(std::span<const Stage> stages, Matrix x) {
  if (x.rows() <= rows_at_once) {
    for (const auto& stage : stages)
      x = std::visit([&](const auto& s) { return s.apply(std::move(x)); }, stage);
    return x;
  }
  Matrix y;
  for (Index first = 0; first < x.rows(); first += rows_at_once) {
    const Matrix part = run(stages, x.middleRows(first, std::min(rows_at_once, x.rows() - first)));
    y.resize(x.rows(), part.cols());
    y.middleRows(first, part.rows()) = part;
  }
  return y;
}

}  // namespace earmark::learn
