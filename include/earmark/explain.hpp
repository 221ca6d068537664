#pragma once

#include <array>
#include <string>
#include <vector>

#include "earmark/model.hpp"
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

  std::string like;           ///< the label that it was compared with, if any
  std::size_t peers = 0;      ///< how many other tracks of the library have that label
  std::vector<Trait> traits;  ///< the most unusual first

  Track track;  ///< with its real path, and its place in that file
};

/// How genre, mood and the labels of `own_models` move through an audio file. `like` is one of their labels
/// or else a genre tag, and needs ten other tracks in the library. Throws if the file cannot be heard.
Explanation explain(const std::string& path, const std::string& like = {},
                    const std::vector<Model>& own_models = {}, const Settings& settings = {});

std::string to_json(const Explanation& explanation);

}  // namespace earmark

#pragma GCC visibility pop
