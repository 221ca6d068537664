#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace earmark {

using Index = Eigen::Index;
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::RowVectorXf;
using MatrixView = Eigen::Ref<const Matrix>;
using Indices = std::vector<Index>;

inline Eigen::Map<const Vector> as_vector(std::span<const float> values) {
  return {values.data(), std::ssize(values)};
}
inline Eigen::Map<Vector> as_mutable_vector(std::span<float> values) {
  return {values.data(), std::ssize(values)};
}

/// The root mean square about the mean.
inline float deviation(const Eigen::Ref<const Vector>& x) {
  return std::sqrt((x.array() - x.mean()).square().mean());
}

// Eigen's own products are held to the instructions of the oldest processor. These are dispatched at run
// time.

/// a b
Matrix product(const MatrixView& a, const MatrixView& b);

/// a bᵀ: the dot product of each row of a with each row of b.
Matrix row_products(const MatrixView& a, const MatrixView& b);

/// aᵀ b: the dot product of each column of a with each column of b.
Matrix column_products(const MatrixView& a, const MatrixView& b);

}  // namespace earmark
