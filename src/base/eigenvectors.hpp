#pragma once

#include "base/matrix.hpp"

namespace earmark {

/// The eigenvectors of a covariance with the largest eigenvalues, as columns, largest first.
Matrix leading_eigenvectors(const Matrix& covariance, Index count);

}  // namespace earmark
