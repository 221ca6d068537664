#pragma once

#include <span>

#include "earmark/model.hpp"
#include "features/feature_set.hpp"

namespace earmark::collection {

/// The built-in models for these kinds of file, and then `own_models`, which replace those of the same name.
std::vector<Model> models_for(std::span<const features::Medium> media, const std::vector<Model>& own_models);

/// The place of the model with this name. Throws if there is none.
std::size_t place_of_model(std::span<const Model> models, std::string_view name);

}  // namespace earmark::collection
