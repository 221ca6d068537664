#include "training/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "earmark/error.hpp"
#include "features/melody.hpp"
#include "features/midi_sets.hpp"
#include "features/musicnn.hpp"

namespace earmark::training {
namespace {

constexpr Index few_rows = 100;
constexpr float largest_setting = 1e9f;
constexpr Index most_searched_rows = 3000;  // with more, the usual setting does as well as the best

bool has_depths(const features::Joined& set) { return set.is(features::melody_set); }

const learn::Learner& learner_for(const Recipe& recipe, const features::Joined& set, Index rows) {
  if (!recipe.learner.empty()) return learn::learner(recipe.learner);
  const bool suits_kernel = set.columns() <= learn::Table::widest_dense && rows <= learn::most_kernel_rows;
  return learn::learner(suits_kernel ? "ridge-rbf" : "ridge");
}

}  // namespace

void check(const Recipe& recipe, const features::Joined& set) {
  if (recipe.pca < 0 || recipe.pca > set.columns())
    throw Error(
        fmt::format("PCA of the {} features keeps from 1 to {} components", set.name(), set.columns()));
  if (recipe.depth < 0 || recipe.depth > features::melody_depths)
    throw Error(fmt::format("the depth must be from 1 to {}", features::melody_depths));
  if (recipe.depth > 0 && !has_depths(set))
    throw Error(fmt::format("the {} features have no depth; only melody has", set.name()));
  const auto& learner = learner_for(recipe, set, 0);
  if (!recipe.setting) return;
  if (learner.setting_name.empty()) throw Error(fmt::format("the learner {} has no setting", learner.name));
  if (!(*recipe.setting > 1 / largest_setting && *recipe.setting < largest_setting))
    throw Error("the setting must be above 0, and below a billion");
}

learn::Method method_of(const Recipe& recipe, const features::Joined& set, Index rows, std::uint64_t seed) {
  const auto& learner = learner_for(recipe, set, rows);
  learn::Method method{.learner = &learner,
                       .settings = learner.settings,
                       .transform = {.components = recipe.pca},
                       .select = recipe.select,
                       .seed = seed};
  // A few examples cannot tell which columns matter, so the default leans on what the network has worked out.
  if (recipe.learner.empty() && set.is(features::musicnn) && rows <= few_rows) {
    method.transform.doubled = {features::first_unit_column, features::first_texture_column};
  }
  if (rows > most_searched_rows) method.settings.resize(1);
  if (recipe.setting) method.settings = {*recipe.setting};
  for (int depth = 1; has_depths(set) && depth <= features::melody_depths; ++depth) {
    if (recipe.depth == 0 || recipe.depth == depth)
      method.ranges.push_back({features::melody_offset(depth), features::melody_offset(depth + 1)});
  }
  if (method.ranges.empty()) method.ranges = {{0, set.columns()}};
  return method;
}

std::string describe(const features::Joined& set, const learn::Method& method,
                     std::span<const learn::Fit> fits) {
  std::set<float> settings;
  std::set<std::size_t> depths;
  std::set<std::size_t> selected;
  for (const auto& fit : fits) {
    settings.insert(fit.setting);
    selected.insert(fit.selection.size());
    for (int depth = 1; depth <= features::melody_depths; ++depth) {
      if (method.ranges[fit.range].first == features::melody_offset(depth)) depths.insert(depth);
    }
  }
  auto words = fmt::format("{} features", set.name());
  if (has_depths(set)) words += fmt::format(" of depth {}", fmt::join(depths, " or "));
  if (method.select) words += fmt::format(", {} selected", fmt::join(selected, " or "));
  if (method.transform.components > 0) words += fmt::format(", PCA to {}", method.transform.components);
  words += fmt::format(", {}", method.learner->name);
  if (!method.learner->setting_name.empty())
    words += fmt::format(" with {} {}", method.learner->setting_name, fmt::join(settings, " or "));
  return words;
}

}  // namespace earmark::training
