#include "base/matrix.hpp"

#include <gtest/gtest.h>

#include <random>

namespace earmark {

TEST(Matrix, ProductsMatchPlainOnesAtAnyShape) {
  std::mt19937 random(1);
  const auto size = [&] { return static_cast<Index>(1 + random() % (random() % 2 ? 20 : 300)); };
  for (int trial = 0; trial < 30; ++trial) {
    const Index rows = size(), depth = size(), columns = size();
    const Matrix a = Matrix::Random(rows, depth), b = Matrix::Random(depth, columns);
    const Matrix expected = a.lazyProduct(b);
    EXPECT_LT((product(a, b) - expected).cwiseAbs().maxCoeff(), 1e-4f);
    EXPECT_LT((row_products(a, Matrix(b.transpose())) - expected).cwiseAbs().maxCoeff(), 1e-4f);
    EXPECT_LT((column_products(Matrix(a.transpose()), b) - expected).cwiseAbs().maxCoeff(), 1e-4f);
  }
}

}  // namespace earmark
