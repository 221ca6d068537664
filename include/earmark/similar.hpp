#pragma once

#include <string>
#include <vector>

#include "earmark/model.hpp"
#include "earmark/settings.hpp"
#include "earmark/song.hpp"

#pragma GCC visibility push(default)

namespace earmark {

struct Neighbour {
  Song song;
  float distance = 0;                   ///< 0 for a copy, about 1 for unrelated music
  std::string like;                     ///< the query that it is nearest to, as that was spelt
  std::vector<Prediction> predictions;  ///< the song's answers: one for each of the models
};

struct Similar {
  std::vector<Neighbour> neighbours;  ///< nearest first
  std::vector<Model> models;          ///< those that answered
  std::vector<std::string> failures;  ///< "path: cause" for each query that could not be used
};

/// The `count` tracks of the library that sound most like any of these files, which are analysed if
/// need be but do not join it. MIDI files get MIDI neighbours, unless audio is named too. It leaves out the
/// queries, files that have gone, and the settings' excludes. Throws if no query can be used.
Similar similar(const std::vector<std::string>& queries, std::size_t count = 10,
                const Settings& settings = {}, const std::vector<Model>& own_models = {});

/// A scan's line of JSON, with the distance, the query and the tags added.
std::string to_json(const Neighbour& neighbour, const std::vector<Model>& models);

}  // namespace earmark

#pragma GCC visibility pop
