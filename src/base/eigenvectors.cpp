#include "base/eigenvectors.hpp"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Eigenvalues>

#include "earmark/error.hpp"

namespace earmark {
namespace {

constexpr Index most_restarts = 1000;
constexpr double tolerance = 1e-6;  // of each eigenvalue, as a share of it

}  // namespace

Matrix leading_eigenvectors(const Matrix& covariance, Index count) {
  const Index size = covariance.rows();
  Eigen::MatrixXd matrix = covariance.cast<double>();
  if (count == 0 || matrix.trace() == 0) return Matrix::Identity(size, count);

  const Index lanczos_vectors = 2 * count + 20;
  if (lanczos_vectors >= size) {  // then finding them all costs no more
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
    return solver.eigenvectors().rightCols(count).rowwise().reverse().cast<float>();
  }

  // Adding the mean eigenvalue to each changes no vector, and lets those of eigenvalue zero converge too.
  matrix.diagonal().array() += matrix.trace() / static_cast<double>(size);
  Spectra::DenseSymMatProd<double> multiply(matrix);
  Spectra::SymEigsSolver<decltype(multiply)> solver(multiply, count, lanczos_vectors);
  solver.init();
  solver.compute(Spectra::SortRule::LargestAlge, most_restarts, tolerance);
  if (solver.info() != Spectra::CompInfo::Successful)
    throw Error("the principal components did not converge");
  return solver.eigenvectors().cast<float>();
}

}  // namespace earmark
