#pragma once

#include "earmark/model.hpp"

namespace earmark::tagging {

/// The prediction, sure of just what has at least this probability. What the person said stays.
Prediction with_least_score(Prediction prediction, const Model& model, float least);

}  // namespace earmark::tagging
