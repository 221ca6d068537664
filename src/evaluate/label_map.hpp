#pragma once

#include "earmark/evaluation.hpp"
#include "model/definition.hpp"

namespace earmark::evaluation {

/// Where each of a finished model's labels counts, among `labels`: as itself, or else as its family. A label
/// that is neither is appended if it competes with the others, and is otherwise -1.
Indices map_labels(const model::Definition& model, std::vector<std::string>& labels);

/// A prediction in terms of an evaluation's labels, without the path and the truth.
Answer answer_of(const Prediction& prediction, const model::Definition& model, const Indices& places,
                 Index label_count);

}  // namespace earmark::evaluation
