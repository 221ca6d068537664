#include "base/eigenvectors.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "base/random.hpp"

namespace earmark {

Matrix leading_eigenvectors(const Matrix& covariance, Index count) {
  // Subspace iteration. The spare columns speed it up, and make it exact for a small matrix.
  const Index size = covariance.rows(), width = std::min(size, count + 20);
  Random random(0);
  Matrix basis = random.uniform_matrix(size, width);
  for (int step = 0; step < (width < size ? 12 : 1); ++step) {
    basis = Eigen::HouseholderQR<Eigen::MatrixXf>(product(covariance, basis)).householderQ() *
            Eigen::MatrixXf::Identity(size, width);
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> small(
      column_products(basis, product(covariance, basis)));
  return product(basis, small.eigenvectors().rowwise().reverse().leftCols(count));
}

}  // namespace earmark
