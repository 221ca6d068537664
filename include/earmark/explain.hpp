#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "earmark/model.hpp"
#include "earmark/producer.hpp"
#include "earmark/settings.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// Some seconds of a track. Silent ones are left out.
struct Stretch {
  double start = 0, end = 0;            ///< in seconds
  std::vector<Prediction> predictions;  ///< one for each of the models
  bool is_music = true;                 ///< false for speech or noise, whose scores mean nothing
};

/// One measure of a track, beside the same of a label's tracks.
struct Trait {
  std::string feature;  ///< its column among the musicnn features
  std::string name, unit;
  int digits = 0;  ///< worth showing after the point
  float value = 0;
  std::array<float, 3> usual = {};  ///< the 10th, 50th and 90th percentiles among the label's tracks
  float rank = 0;                   ///< the share of those tracks that have less of it
  std::string difference;           ///< such as "brighter"; empty if it lies in the usual range
};

struct Explanation {
  std::string path;     ///< as it was given
  std::string message;  ///< what was damaged in the file, if anything
  double seconds = 0;
  std::vector<Model> models;
  std::vector<Prediction> predictions;  ///< for the whole track, as a scan gives them
  std::vector<Stretch> stretches;

  std::string like;           ///< the label, file or folder that it was compared with, if any
  std::size_t peers = 0;      ///< for a label: how many other tracks of the library have it
  std::vector<Trait> traits;  ///< for a label; the most unusual first

  Track track;  ///< with its real path, and its place in that file

  Mix mix;
  std::vector<Finding> faults;         ///< what is wrong, whatever the reference
  std::optional<Reference> reference;  ///< none without `like`, or if no file of a label can be heard
  std::vector<Finding> findings;       ///< what differs from the reference; causes come before their effects
};

enum class Scope : std::uint8_t {
  all,
  mix  ///< without the models' answers, which take most of the time
};

/// Measures the mix of an audio file, and follows genre, mood and the labels of `own_models` through it.
/// `like` is a file, a folder, a label of those models or a genre tag. The last two need ten other tracks in
/// the library, and win over a folder of the same name unless that is spelt with a slash. No file joins the
/// library. Throws if the file cannot be heard.
Explanation explain(const std::string& path, const std::string& like = {},
                    const std::vector<Model>& own_models = {}, const Settings& settings = {},
                    Scope scope = Scope::all);

/// The same with Scope::mix, for a reference that is a list of tracks, or none.
Explanation explain_mix(const std::string& path, const std::vector<std::string>& references,
                        const Settings& settings = {});

std::string to_json(const Explanation& explanation);

}  // namespace earmark

#pragma GCC visibility pop
