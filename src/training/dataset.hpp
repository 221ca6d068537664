#pragma once

#include <map>

#include "earmark/examples.hpp"
#include "earmark/track.hpp"
#include "features/joined.hpp"
#include "learn/table.hpp"
#include "learn/truth.hpp"

namespace earmark::training {

/// The examples that have labels and could be analysed, ready to learn from.
struct Dataset {
  std::vector<Example> examples;
  std::vector<std::string> labels;  ///< sorted
  learn::Truth truth;
  Indices known_groups;                        ///< the truth's groups, without what only sounds alike
  std::map<std::string, learn::Table> tables;  ///< by the names of their features
  std::map<std::string, Track> cue_entries;    ///< the examples that are such, by their paths
  std::string grouping;                        ///< what was grouped, in words
  std::vector<std::string> notes, failures;
};

/// The named set or, for no name, the usual one for these examples.
features::Joined set_for(const Examples& examples, const std::string& name);

Dataset load_dataset(const Examples& examples, const std::vector<features::Joined>& sets,
                     const Settings& settings);

/// Throws an Error unless there are two labels and two examples.
void need_enough(const Dataset& data);

/// The same examples and groups under other labels. `places` gives each old label's place among the new ones,
/// or -1 to leave its examples out. Each example must have one label.
Dataset relabelled(const Dataset& data, std::vector<std::string> labels, const Indices& places);

}  // namespace earmark::training
