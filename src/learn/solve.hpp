#pragma once

#include <functional>

#include "base/matrix.hpp"

namespace earmark::learn {

/// The transpose of x times x. It is symmetric, so only strips of its upper half are worked out.
Matrix normal_matrix(const Matrix& x);

/// W such that Wᵀ a W = I, for a symmetric positive definite matrix, so that a⁻¹ = W Wᵀ.
/// If rounding leaves it short of definite, its diagonal is raised a little.
Matrix inverse_root(Matrix a);

/// a⁻¹ b, for such a matrix.
Matrix solve(Matrix a, const Matrix& b);

/// Gives a function's value at a point, and writes its gradient there.
using Objective = std::function<double(const Vector& point, Vector& gradient)>;

/// L-BFGS. It stops early once a few steps have gained less than `tolerance`.
Vector minimise(const Objective& objective, Vector point, int most_steps, double tolerance);

}  // namespace earmark::learn
