#include "features/feature_set.hpp"

#include <fmt/format.h>

#include "earmark/error.hpp"
#include "features/musicnn.hpp"

namespace earmark::features {

const FeatureSet& feature_set(std::string_view name) {
  static const FeatureSet* const sets[] = {&musicnn};
  std::vector<std::string_view> names;
  for (const auto* set : sets) {
    if (set->name == name) return *set;
    names.push_back(set->name);
  }
  throw Error(fmt::format("no feature set is named \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

}  // namespace earmark::features
