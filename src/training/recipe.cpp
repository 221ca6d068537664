#include "training/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "earmark/error.hpp"
#include "earmark/features.hpp"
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

Indices columns_named(const std::vector<std::string>& wanted, const features::Joined& set) {
  if (wanted.empty()) return {};
  const auto names = feature_names(set.name());
  std::set<Index> columns;
  for (const auto& name : wanted) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      throw Error(fmt::format("the {} features have no column \"{}\"; their first is {}", set.name(), name,
                              names[0]));
    columns.insert(found - names.begin());
  }
  return {columns.begin(), columns.end()};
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
  if (!columns_named(recipe.columns, set).empty() && (recipe.select || recipe.depth > 0))
    throw Error("named columns leave no room for a selection or a depth");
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
                       .columns = columns_named(recipe.columns, set),
                       .transform = {.components = recipe.pca},
                       .select = recipe.select,
                       .seed = seed};
  // A few examples cannot tell which columns matter, so the default leans on what the network has worked out.
  if (recipe.learner.empty() && set.is(features::musicnn) && rows <= few_rows) {
    method.transform.doubled = {features::first_unit_column, features::first_texture_column};
  }
  if (rows > most_searched_rows) method.settings.resize(1);
  if (recipe.setting) method.settings = {*recipe.setting};
  const bool by_depth = has_depths(set) && method.columns.empty();
  for (int depth = 1; by_depth && depth <= features::melody_depths; ++depth) {
    if (recipe.depth == 0 || recipe.depth == depth)
      method.ranges.push_back({features::melody_offset(depth), features::melody_offset(depth + 1)});
  }
  if (method.ranges.empty()) method.ranges = {{0, set.columns()}};
  return method;
}

int depth_of(const features::Joined& set, const learn::Method& method, const learn::Fit& fit) {
  if (!has_depths(set) || !method.columns.empty()) return 0;
  int depth = 1;
  while (features::melody_offset(depth) < method.ranges[fit.range].first) ++depth;
  return depth;
}

std::string name_of(const Recipe& recipe, const features::Joined& set, const learn::Learner& learner) {
  auto name = fmt::format("{}, {}", set.name(), learner.name);
  if (recipe.setting) name += fmt::format(", {} {}", learner.setting_name, *recipe.setting);
  if (recipe.pca > 0) name += fmt::format(", PCA {}", recipe.pca);
  if (recipe.depth > 0) name += fmt::format(", depth {}", recipe.depth);
  if (!recipe.columns.empty()) name += fmt::format(", {} columns", recipe.columns.size());
  if (recipe.select) name += ", selected";
  return name;
}

std::string describe(const features::Joined& set, const learn::Method& method,
                     std::span<const learn::Fit> fits) {
  std::set<float> settings;
  std::set<int> depths;
  std::set<std::size_t> selected;
  for (const auto& fit : fits) {
    settings.insert(fit.setting);
    selected.insert(fit.selection.size());
    if (const int depth = depth_of(set, method, fit); depth > 0) depths.insert(depth);
  }
  auto words = fmt::format("{} features", set.name());
  if (!method.columns.empty()) words = fmt::format("{} of the {}", method.columns.size(), words);
  if (!depths.empty()) words += fmt::format(" of depth {}", fmt::join(depths, " or "));
  if (method.select) words += fmt::format(", {} selected", fmt::join(selected, " or "));
  if (method.transform.components > 0) words += fmt::format(", PCA to {}", method.transform.components);
  words += fmt::format(", {}", method.learner->name);
  if (!method.learner->setting_name.empty())
    words += fmt::format(" with {} {}", method.learner->setting_name, fmt::join(settings, " or "));
  return words;
}

}  // namespace earmark::training
