#pragma once

#include "model/definition.hpp"

namespace earmark::model {

/// The predictions of a model that picks its number from among candidates, as that of tempo does.
std::vector<Prediction> choose_candidates(const Definition& model, const learn::Table& table);

/// How many values its scorer takes, for rows of this width. It is 0 if its parts do not fit together.
Index candidate_inputs(const Definition& model, Index columns);

}  // namespace earmark::model
