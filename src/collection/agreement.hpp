#pragma once

#include <span>

#include "library/analysed.hpp"

namespace earmark::collection {

/// Holds each label to the limits in its model's file: a style to its genres and its usual tempo, and a mood
/// to its energy and valence. It only ever lowers a score. It also refines the built-in valence by the key
/// and the tempo. A model without limits, as every trained one is, and what the person has said, stay as they
/// are. The tracks' answers go by `models`.
void make_answers_agree(const std::vector<Model>& models, std::span<library::Analysed> tracks);

}  // namespace earmark::collection
