#pragma once

#include "learn/truth.hpp"
#include "model/definition.hpp"

namespace earmark::model {

/// Gives a model the gates that turn away music unlike these examples. The table has the model's features.
void add_gates(Definition& model, const learn::Table& table, const learn::Truth& truth,
               const Indices& examples);

}  // namespace earmark::model
