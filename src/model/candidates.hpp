#pragma once

#include "model/definition.hpp"

namespace earmark::model {

/// The predictions of a model that picks its number from among candidates, as that of tempo does.
std::vector<Prediction> choose_candidates(const Definition& model, const learn::Table& table);

}  // namespace earmark::model
