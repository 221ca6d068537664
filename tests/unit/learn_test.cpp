#include <gtest/gtest.h>

#include <set>

#include "base/random.hpp"
#include "learn/calibrate.hpp"
#include "learn/solve.hpp"
#include "learn/sparse.hpp"
#include "learn/table.hpp"
#include "learn/truth.hpp"

namespace earmark::learn {
namespace {

Index below(Random& random, Index count) {
  return static_cast<Index>(random.uniform() * static_cast<float>(count));
}

TEST(Folds, TestEachExampleOnceAndKeepGroupsWhole) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Index size = 10 + below(random, 200), labels = 2 + below(random, 8),
                groups = 5 + below(random, size);
    Truth truth{Matrix::Zero(size, labels)};
    for (Index i = 0; i < size; ++i) {
      truth.targets(i, below(random, labels)) = 1;
      truth.groups.push_back(i % groups);
    }
    std::multiset<Index> tested;
    for (const auto& [train, test] : make_folds(truth, first_indices(size), 2 + trial % 9, trial)) {
      ASSERT_EQ(std::ssize(train) + std::ssize(test), size);
      std::set<Index> test_groups;
      for (const Index i : test) {
        tested.insert(i);
        test_groups.insert(truth.groups[i]);
      }
      for (const Index i : train) ASSERT_FALSE(test_groups.contains(truth.groups[i]));
    }
    EXPECT_EQ(Indices(tested.begin(), tested.end()), first_indices(size));
  }
}

TEST(Folds, KeepLabelsInProportion) {
  Truth truth{Matrix::Zero(130, 3), first_indices(130)};
  for (Index i = 0; i < 130; ++i) truth.targets(i, i < 100 ? 0 : i < 120 ? 1 : 2) = 1;
  const auto holdout = make_folds(truth, truth.groups, std::array{0.3, 0.7}, 5)[0];
  EXPECT_EQ(Vector(truth.targets(holdout.test, Eigen::all).colwise().sum()),
            (Vector(3) << 30, 6, 3).finished());
  for (const auto& fold : make_folds(truth, truth.groups, 10, 5)) {
    EXPECT_EQ(Vector(truth.targets(fold.test, Eigen::all).colwise().sum()),
              (Vector(3) << 10, 2, 1).finished());
  }
}

TEST(Solve, InvertsPositiveDefiniteMatricesOfAnySize) {
  Random random(2);
  for (const Index size : {1, 5, 63, 64, 65, 201}) {
    const Matrix x = random.uniform_matrix(size, size), b = random.uniform_matrix(size, 3);
    const Matrix a = row_products(x, x) + Matrix::Identity(size, size);
    EXPECT_LT((product(a, solve(a, b)) - b).cwiseAbs().maxCoeff(), 1e-3f) << size;
  }
}

TEST(Sparse, DotProductsMatchDenseOnes) {
  Random random(3);
  Matrix dense = random.uniform_matrix(40, 5000);
  SparseRows rows(dense.rows());
  for (Index i = 0; i < dense.rows(); ++i) {
    for (std::uint32_t j = 0; j < dense.cols(); ++j) {
      if (random.uniform() > (j % 3 == 0 ? 0.8f : 0.02f)) dense(i, j) = 0;  // both common and rare columns
      if (dense(i, j) != 0) {
        rows[i].columns.push_back(j);
        rows[i].values.push_back(dense(i, j));
      }
    }
  }
  const Indices chosen = random.sample(first_indices(40), 30);
  const Matrix part = dense.middleCols(100, 4000), expected = row_products(part, part(chosen, Eigen::all));
  EXPECT_LT((dot_products(rows, rows, chosen, {100, 4100}) - expected).cwiseAbs().maxCoeff(), 1e-3f);
}

TEST(Calibration, RecoversTheTrueOddsFromScoresOnAnotherScale) {
  Random random(4);
  for (const bool exclusive : {true, false}) {
    const Matrix odds = 3 * random.uniform_matrix(5000, 3), truth = probabilities_of(odds, exclusive);
    Matrix targets = Matrix::Zero(odds.rows(), 3);
    for (Index i = 0; i < odds.rows(); ++i) {
      float draw = random.uniform();
      for (Index label = 0; label < 3; ++label) {
        targets(i, label) = draw >= 0 && draw < truth(i, label);
        draw = exclusive ? draw - truth(i, label) : random.uniform();
      }
    }
    const Matrix scores = odds.array() * 40 + 7;
    const Matrix found =
        probabilities_of(calibrate(scores, targets, exclusive).stage.apply(scores), exclusive);
    EXPECT_LT((found - truth).cwiseAbs().maxCoeff(), 0.04f) << exclusive;
  }
}

}  // namespace
}  // namespace earmark::learn
