#pragma once

#include <set>
#include <span>

#include "library/analysed.hpp"

namespace earmark::collection {

/// Holds each label to the limits in its model's file: a style to its genres and its usual tempo, and a mood
/// to its energy and valence. It only ever lowers a score. It also refines the built-in valence by the key
/// and the tempo. A model without limits, as every trained one is, and what the person has said, stay as they
/// are. The tracks' answers go by `models`.
void make_answers_agree(const std::vector<Model>& models, std::span<library::Analysed> tracks);

/// The models with these names, and the others that their answers depend on. With just these, the named
/// answers come out as they do with all of `models`.
std::vector<Model> models_needed_for(const std::set<std::string>& names, std::vector<Model> models);

}  // namespace earmark::collection
