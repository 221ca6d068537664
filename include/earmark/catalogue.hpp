#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/status.hpp"

#pragma GCC visibility push(default)

/// For spreading a scan over machines: finding files without listening, and moving analyses between
/// libraries.
namespace earmark {

/// Gives the absolute path of each file that a scan would take, holding no list of them.
void find_music(const std::filesystem::path& path, const Settings& settings,
                const std::function<void(const std::string&)>& take);

/// All that a library holds of an audio track, with its `musicnn` features.
struct StoredTrack {
  std::string path;
  Status status = Status::ok;
  std::string message;
  double seconds = 0;
  std::string artist, title, album, genre;
  std::string stamp;  ///< tells whether the file has changed since; its bytes mean nothing else
  std::vector<float> features;
  std::vector<float> groove;  ///< the features for tempo and key, if the library has them
};

std::vector<StoredTrack> stored_tracks(const Settings& settings);

/// Each replaces what the library had for its path. The entries of one file must come together.
void store_tracks(const std::vector<StoredTrack>& tracks, const Settings& settings);

}  // namespace earmark

#pragma GCC visibility pop
