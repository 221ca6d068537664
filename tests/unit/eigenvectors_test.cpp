#include "base/eigenvectors.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"

namespace earmark {

TEST(Eigenvectors, AreOrthonormalAndHaveTheLargestEigenvalues) {
  constexpr Index count = 10;
  for (const Index size : {count, Index{30}, Index{200}}) {
    // A reflection, whose columns are orthonormal.
    const Vector normal = Random(1).uniform_matrix(1, size).normalized();
    const Matrix axes = Matrix::Identity(size, size) - 2 * normal.transpose().lazyProduct(normal);

    const Vector close_together = Vector::LinSpaced(size, 1, 0.9f);
    Vector low_rank = Vector::Zero(size);
    low_rank.head(3) << 5000, 5000, 1;
    for (const Vector& values : {close_together, low_rank, Vector(Vector::Zero(size))}) {
      const Matrix covariance = row_products(Matrix(axes * values.asDiagonal()), axes);
      const Matrix found = leading_eigenvectors(covariance, count);
      const Matrix scaled = found * values.head(count).asDiagonal();
      EXPECT_LE((product(covariance, found) - scaled).cwiseAbs().maxCoeff(), 1e-5f * values[0]) << size;
      EXPECT_TRUE(column_products(found, found).isIdentity(1e-4f)) << size;
    }
  }
}

}  // namespace earmark
