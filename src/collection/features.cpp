#include "earmark/features.hpp"

#include <algorithm>

#include "earmark/error.hpp"
#include "features/joined.hpp"
#include "features/timeline.hpp"
#include "library/analyse.hpp"
#include "library/kinds.hpp"

namespace earmark {

std::string default_features(const std::vector<std::string>& paths) {
  const auto midi = std::ranges::count(paths, features::Medium::midi, library::medium_of);
  return std::string(
      usual_set(2 * midi > std::ssize(paths) ? features::Medium::midi : features::Medium::audio).name);
}

std::vector<std::string> feature_names(std::string_view feature_set) {
  const features::Joined set(feature_set);
  std::vector<std::string> names(set.columns());
  for (int column = 0; column < std::ssize(names); ++column) names[column] = set.column_name(column);
  return names;
}

void check_settings(std::string_view feature_set, const Settings& settings) {
  const features::Joined joined(feature_set);
  for (const auto* set : joined.parts()) {
    const bool hears_part =
        set->medium() == features::Medium::audio && !set->has_whole && set != &features::timeline;
    if (settings.whole && hears_part)
      throw Error("the " + std::string(set->name) +
                  " features are of a track's middle, and cannot hear the whole");
  }
}

void extract_features(const std::vector<std::string>& paths, std::string_view feature_set,
                      const Settings& settings, const std::function<void(const FileFeatures&)>& take) {
  const features::Joined set(feature_set);
  check_settings(feature_set, settings);
  library::analyse_paths(paths, set.parts(), settings, [&](library::Analysed& analysed) {
    const auto& track = analysed.track;
    FileFeatures features{
        .index = analysed.file, .status = track.status, .message = track.message, .name = name_of(track)};
    const auto analysis = set.values(set.parts(), analysed.analyses);
    if (analysis) {
      features.values = analysis->dense;
      if (!analysis->sparse.empty()) {
        features.values = analysis->sparse[0].values;
        features.columns = analysis->sparse[0].columns;
      }
    }
    take(features);
  });
}

}  // namespace earmark
