#pragma once

#include <optional>

#include "earmark/model.hpp"
#include "word/saying.hpp"

namespace earmark::word {

/// Puts what was said in the place of a model's answer, or takes out of that answer what was ruled out.
void outrank(std::optional<Prediction>& answer, const Model& model, const Saying& saying, Part part);

/// Whether a sure label is ruled out. To rule out a family rules out its members.
bool has_ruled_out_label(const Prediction& answer, const Model& model, const Saying& saying);

}  // namespace earmark::word
