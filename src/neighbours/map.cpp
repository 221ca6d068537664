// Some landmarks are laid out by forces, as in LargeVis and UMAP: neighbours attract, and random pairs repel.
// The other rows settle among their nearest landmarks.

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

constexpr Index most_landmarks = 3000, components = 32, rows_at_once = 256;
constexpr int neighbours = 8, landmark_rounds = 150, other_rounds = 4;

using Nearest = std::array<Index, neighbours>;

/// For each row, the landmarks with the largest dot products, largest first. Too few are made up by the
/// first.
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
        int at = neighbours - 1;
        for (; at > 0 && values[at - 1] < value; --at) values[at] = values[at - 1], best[at] = best[at - 1];
        values[at] = value, best[at] = j;
      }
    }
  });
  return found;
}

Point pull(const Point& towards) { return 2.f * towards / (1 + std::norm(towards)); }

Point push(const Point& away) {
  const float square = std::norm(away);
  return 2.f * away / ((0.05f + square) * (1 + square));
}

Point jitter(Random& random) { return {random.uniform() - 0.5f, random.uniform() - 0.5f}; }

void lay_out(std::vector<Point>& points, const std::vector<Nearest>& nearest, Random& random) {
  const auto any = [&] {
    return static_cast<std::size_t>(random.uniform() * static_cast<float>(points.size()));
  };
  for (int round = 0; round < landmark_rounds; ++round) {
    const float rate = 0.5f * (1 - static_cast<float>(round) / landmark_rounds);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (const Index j : nearest[i]) {
        const Point step = rate * pull(points[j] - points[i]) / 2.f;
        points[i] += step, points[j] -= step;
        for (int k = 0; k < 4; ++k) points[i] += rate * push(points[i] - points[any()]);
      }
    }
  }
}

/// Between the nearest landmark and those of the next that lie near it, and a little apart from its like.
Point settle(const std::vector<Point>& landmarks, const Nearest& nearest, Random& random) {
  Point point = landmarks[nearest[0]];
  for (int round = 0; round < other_rounds; ++round) {
    for (const Index j : nearest) point += 0.04f * pull(landmarks[j] - point);
  }
  return point + 0.5f * (jitter(random) + jitter(random));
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
    landmarks.emplace_back(10.f * Point(reduced(row, 0), reduced(row, 1)) + jitter(random));
    graph.push_back(nearest[row]);
  }
  lay_out(landmarks, graph, random);

  Matrix points(rows.rows(), 2);
  const auto put = [&](Index row, Point point) {
    points(row, 0) = point.real(), points(row, 1) = point.imag();
  };
  for (Index row = 0; row < rows.rows(); ++row) put(row, settle(landmarks, nearest[row], random));
  for (std::size_t i = 0; i < chosen.size(); ++i) put(chosen[i], landmarks[i]);
  for (auto axis : points.colwise()) {
    axis.array() -= axis.minCoeff();
    axis /= std::max(axis.maxCoeff(), 1e-6f);
  }
  return points;
}

}  // namespace earmark::neighbours
