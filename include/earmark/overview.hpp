#pragma once

#include <array>
#include <string>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/song.hpp"
#include "earmark/status.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// The audio of a library, seen whole.
struct Overview {
  struct Item {
    Song song;
    int genre = -1;  ///< a place in `genres`; -1 if unsure
    float confidence = 0;
    std::vector<int> moods;                      ///< places in `moods`, best first
    std::array<float, 2> position = {};          ///< from 0 to 1, near tracks that sound alike
    std::vector<std::optional<double>> numbers;  ///< one for each of `numbers`
  };

  struct Failure {
    std::string path;
    Status status;
    std::string message;
  };

  std::vector<std::string> genres, moods;
  std::vector<Item> items;
  std::vector<std::size_t> disagreements;  ///< items whose genre tag is probably wrong, surest first
  std::vector<std::vector<std::size_t>> duplicates;  ///< sets of items that are one recording
  std::vector<Failure> failures;                     ///< files that are broken, silent or too short
  std::size_t missing = 0;                           ///< tracks left out because their file is not there
  std::vector<Model> numbers;                        ///< the models that give a number
  std::vector<std::string>
      suggestions;  ///< for each of `disagreements`, the genre that its album sounds like
};

/// Decodes nothing. Throws if the library has no files. Of `own_models`, it shows those that give a number,
/// and those that replace genre or mood.
Overview overview(const Settings& settings = {}, const std::vector<Model>& own_models = {});

}  // namespace earmark

#pragma GCC visibility pop
