#include "features/feature_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "earmark/error.hpp"
#include "features/groove.hpp"
#include "features/mfcc.hpp"
#include "features/midi_sets.hpp"
#include "features/musicnn.hpp"
#include "features/surface.hpp"
#include "features/timeline.hpp"

namespace earmark::features {

const FeatureSet& feature_set(std::string_view name) {
  static const FeatureSet* const sets[] = {&musicnn,   &groove,    &surface,         &surface13,  &mfcc,
                                           &mfcc_flat, &score_set, &composition_set, &melody_set, &timeline};
  std::vector<std::string_view> names;
  for (const auto* set : sets) {
    if (set->name == name) return *set;
    names.push_back(set->name);
  }
  throw Error(fmt::format("no feature set is named \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

const FeatureSet& usual_set(Medium medium) { return medium == Medium::audio ? musicnn : score_set; }

}  // namespace earmark::features
