#pragma once

#include "base/matrix.hpp"
#include "earmark/evaluation.hpp"

namespace earmark::evaluation {

/// Fills in every figure from the labels and the answers. `groups` has a number for each answer.
void add_figures(Evaluation& evaluation, const Indices& groups);

}  // namespace earmark::evaluation
