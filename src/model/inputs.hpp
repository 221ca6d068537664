#pragma once

#include "features/joined.hpp"
#include "model/definition.hpp"

namespace earmark::model {

/// All that a model reads of a track: its features, and then its context if it has one.
inline features::Joined inputs_of(const Definition& model) {
  if (model.context_version == 0) return features::Joined(model.features);
  return features::Joined(model.features + '+' + std::string(usual_set(features::Medium::audio).name));
}

}  // namespace earmark::model
