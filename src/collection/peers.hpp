#pragma once

#include "collection/jobs.hpp"
#include "earmark/explain.hpp"
#include "features/texture.hpp"

namespace earmark::collection {

/// The other tracks of the library that have a label.
struct Peers {
  using Measures = std::array<float, features::texture::traits.size()>;

  std::string label;  ///< as its model spells it
  std::vector<std::string> names;
  std::vector<Measures> measures;
  std::string problem;  ///< why they are too few to compare with, if so
};

/// `like` is a label of a model, and else a genre tag.
Peers peers_of(const library::File& file, const std::string& like, const std::vector<Model>& own_models,
               library::Library& library, const Settings& settings);

/// The most unusual first.
std::vector<Trait> traits_of(const Analysed& track, const Peers& peers);

}  // namespace earmark::collection
