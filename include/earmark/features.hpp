#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/status.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// One file's features. The spans last until the next file.
struct FileFeatures {
  std::size_t index;  ///< among the paths asked for; the entries of a cue sheet share their file's
  Status status;
  std::string message;
  std::span<const float> values;           ///< whole rows, one after another; or a sparse row's values
  std::span<const std::uint32_t> columns;  ///< of those values if the set is sparse, and else empty
  std::string name;                        ///< of the track, such as Album.flac#3
};

/// The usual feature set for these files: "musicnn" for audio, "score" for MIDI.
std::string default_features(const std::vector<std::string>& paths);

std::vector<std::string> feature_names(std::string_view feature_set);

/// Throws an Error if the settings ask for whole tracks, and this set always hears only a part.
void check_settings(std::string_view feature_set, const Settings& settings);

/// Gives each file's features in order, from the library where it has them.
void extract_features(const std::vector<std::string>& paths, std::string_view feature_set,
                      const Settings& settings, const std::function<void(const FileFeatures&)>& take);

}  // namespace earmark

#pragma GCC visibility pop
