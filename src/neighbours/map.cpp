// The rows are reduced by PCA. A random sample of them, the landmarks, is laid out by forces, as in LargeVis
// and UMAP: neighbours attract, and random pairs repel. The other rows settle among their nearest landmarks.

#include "neighbours/map.hpp"

#include <algorithm>
#include <array>
#include <complex>

#include "base/eigenvectors.hpp"
#include "base/indices.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

namespace earmark::neighbours {
namespace {

using Point = std::complex<float>;

constexpr Index most_landmarks = 3000;
constexpr Index components = 32;     // that PCA keeps
constexpr Index rows_at_once = 256;  // in one thread's matrix product
constexpr int neighbours = 8;        // of each row, among the landmarks

// On the map, the similarity of two points is 1 / (1 + distance²), which sets the unit of length.

/// The landmarks start at their first two principal components, times this.
constexpr float initial_scale = 10;
constexpr int landmark_rounds = 150;
constexpr float initial_rate = 0.5f;  // the learning rate, which falls evenly to 0
constexpr int negative_samples = 4;   // random landmarks that repel, for each neighbour that attracts
constexpr float softening = 0.05f;    // keeps repulsion finite between points that coincide

constexpr int settling_rounds = 4;
constexpr float settling_rate = 0.04f;
constexpr float settling_jitter = 0.5f;  // keeps rows with the same landmarks apart

using Nearest = std::array<Index, neighbours>;

/// For each row, the landmarks with the largest dot products, largest first. If there are fewer landmarks
/// than places, landmark 0 fills the rest.
std::vector<Nearest> nearest_landmarks(const Matrix& rows, const Matrix& landmarks) {
  std::vector<Nearest> found(rows.rows());
  parallel_for((rows.rows() + rows_at_once - 1) / rows_at_once, [&](std::size_t block) {
    const auto first = static_cast<Index>(block) * rows_at_once;
    const Matrix products =
        row_products(rows.middleRows(first, std::min(rows_at_once, rows.rows() - first)), landmarks);
    for (Index i = 0; i < products.rows(); ++i) {
      auto& best = found[first + i];
      std::array<float, neighbours> values;
      values.fill(-INFINITY);
      for (Index j = 0; j < products.cols(); ++j) {
        const float value = products(i, j);
        if (!(value > values.back())) continue;
        int at = neighbours - 1;  // an insertion sort
        for (; at > 0 && values[at - 1] < value; --at) {
          values[at] = values[at - 1];
          best[at] = best[at - 1];
        }
        values[at] = value;
        best[at] = j;
      }
    }
  });
  return found;
}

/// The gradient of the logarithm of the similarity.
Point attraction(const Point& towards) { return 2.f * towards / (1 + std::norm(towards)); }

/// The gradient of the logarithm of one less the similarity.
Point repulsion(const Point& away) {
  const float square = std::norm(away);
  return 2.f * away / ((softening + square) * (1 + square));
}

Point jitter(Random& random) { return {random.uniform() - 0.5f, random.uniform() - 0.5f}; }

/// Stochastic gradient ascent with negative sampling.
void lay_out(std::vector<Point>& points, const std::vector<Nearest>& nearest, Random& random) {
  const auto random_landmark = [&] {
    return static_cast<std::size_t>(random.uniform() * static_cast<float>(points.size()));
  };
  for (int round = 0; round < landmark_rounds; ++round) {
    const float rate = initial_rate * (1 - static_cast<float>(round) / landmark_rounds);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (const Index j : nearest[i]) {
        const Point step = rate * attraction(points[j] - points[i]) / 2.f;
        points[i] += step;
        points[j] -= step;
        for (int k = 0; k < negative_samples; ++k)
          points[i] += rate * repulsion(points[i] - points[random_landmark()]);
      }
    }
  }
}

/// Places a row at its nearest landmark, then draws it towards the others. Those far off on the map barely
/// pull.
Point settle(const std::vector<Point>& landmarks, const Nearest& nearest, Random& random) {
  Point point = landmarks[nearest[0]];
  for (int round = 0; round < settling_rounds; ++round) {
    for (const Index j : nearest) point += settling_rate * attraction(landmarks[j] - point);
  }
  return point + settling_jitter * (jitter(random) + jitter(random));
}

}  // namespace

Matrix map_of(const MatrixView& rows) {
  if (rows.rows() < 2) return Matrix::Constant(rows.rows(), 2, 0.5);
  Random random(0);
  const Indices chosen = random.sample(first_indices(rows.rows()), most_landmarks);
  Matrix centred = rows(chosen, Eigen::all);
  const Vector mean = centred.colwise().mean();
  centred.rowwise() -= mean;
  const Matrix axes =
      leading_eigenvectors(column_products(centred, centred), std::min(components, rows.cols()));
  Matrix reduced = product(rows, axes);
  reduced.rowwise() -= mean.lazyProduct(axes).eval();
  for (auto row : reduced.rowwise()) row.normalize();

  const auto nearest = nearest_landmarks(reduced, reduced(chosen, Eigen::all));
  std::vector<Point> landmarks;
  std::vector<Nearest> graph;
  for (const Index row : chosen) {
    landmarks.emplace_back(initial_scale * Point(reduced(row, 0), reduced(row, 1)) + jitter(random));
    graph.push_back(nearest[row]);
  }
  lay_out(landmarks, graph, random);

  Matrix points(rows.rows(), 2);
  const auto put = [&](Index row, Point point) {
    points(row, 0) = point.real();
    points(row, 1) = point.imag();
  };
  for (Index row = 0; row < rows.rows(); ++row) put(row, settle(landmarks, nearest[row], random));
  for (std::size_t i = 0; i < chosen.size(); ++i) put(chosen[i], landmarks[i]);
  constexpr float least_extent = 1e-6f;  // for rows that are all the same
  for (auto axis : points.colwise()) {
    axis.array() -= axis.minCoeff();
    axis /= std::max(axis.maxCoeff(), least_extent);
  }
  return points;
}

}  // namespace earmark::neighbours
