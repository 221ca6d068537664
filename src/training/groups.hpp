#pragma once

#include "earmark/examples.hpp"
#include "features/feature_set.hpp"
#include "learn/truth.hpp"

/// Which examples are related, and so must stay on one side of a test.
namespace earmark::training {

/// What analysing the examples told of them, apart from the features that are learnt from.
struct Clues {
  features::Medium medium = features::Medium::audio;
  std::vector<std::string> album_tags;  ///< one for each example
  std::vector<std::string> images;      ///< for each example, the file that it is a cue entry of, or nothing
  std::vector<float> signatures;        ///< a row for each example, to find duplicates by
  std::vector<float> sounds;            ///< for audio, a row for each example, from add_sound
};

struct Grouping {
  Indices known;      ///< for each example, a number that it shares with those known to be related
  Indices presumed;   ///< the same, once those of unknown artists are joined to what sounds like them
  std::string words;  ///< what was grouped
};

/// `grouped_by` is that of Examples. With "none", no clues are needed.
Grouping group_examples(const std::vector<Example>& examples, const Matrix& targets,
                        const std::string& grouped_by, const Clues& clues, const Settings& settings);

/// A folder or album that holds nearly all of a label's examples stands for the label, and is no group.
constexpr bool is_nearly_all(std::size_t part, std::size_t whole) { return 5 * part > 4 * whole; }

}  // namespace earmark::training
