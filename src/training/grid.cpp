#include <fmt/format.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/learn.hpp"
#include "features/midi_sets.hpp"
#include "learn/learners.hpp"

namespace earmark {
namespace {

constexpr std::size_t most_recipes = 500;

/// Replaces each recipe that `takes` this part by one for each of the values. If none takes it then all get
/// it, so that it is refused and not ignored.
void vary(std::vector<Recipe>& recipes, auto Recipe::*part, const auto& values,
          bool (*takes)(const Recipe&)) {
  if (values.empty()) return;
  const bool some_take_it = std::ranges::any_of(recipes, takes);
  std::vector<Recipe> varied;
  for (auto& recipe : recipes) {
    for (const auto& value : values) {
      if (takes(recipe) || !some_take_it) recipe.*part = value;
      if (std::ranges::count(varied, recipe) == 0) varied.push_back(recipe);
      if (varied.size() > most_recipes)
        throw Error(fmt::format("the lists make over {} recipes, which is the limit", most_recipes));
    }
  }
  recipes = std::move(varied);
}

bool always(const Recipe&) { return true; }
bool has_depth(const Recipe& recipe) { return recipe.features == features::melody_set.name; }
bool has_setting(const Recipe& recipe) {
  return recipe.learner.empty() || !learn::learner(recipe.learner).setting_name.empty();
}

}  // namespace

std::vector<Recipe> recipes_of(const RecipeGrid& grid) {
  std::vector<Recipe> recipes{{.select = grid.select, .columns = grid.columns}};
  vary(recipes, &Recipe::features, grid.features, always);
  vary(recipes, &Recipe::learner, grid.learners, always);
  vary(recipes, &Recipe::depth, grid.depths, has_depth);
  vary(recipes, &Recipe::setting, grid.settings, has_setting);
  vary(recipes, &Recipe::pca, grid.pca, always);
  return recipes;
}

}  // namespace earmark
