#pragma once

#include <optional>
#include <span>
#include <vector>

#include "earmark/track.hpp"
#include "features/feature_set.hpp"

namespace earmark::library {

using Sets = std::span<const features::FeatureSet* const>;

/// A track on its way from the library or the workers to the models.
struct Analysed {
  Track track;
  features::Medium medium = features::Medium::audio;
  double end = 0;  ///< of an entry of a cue sheet, in seconds from the start of the file

  /// One for each feature set that was asked for. It is empty if the set is for another medium, or if the
  /// library does not have it.
  std::vector<std::optional<features::Analysis>> analyses;

  bool is_whole = false;  ///< in a listing of the library: whether the last of those heard all of the track
  std::size_t file = 0;   ///< its file's place among those that were asked for

  /// Gives the track the worst status of the analyses, with its message, and their length.
  void sum_up();
};

}  // namespace earmark::library
