#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "earmark/settings.hpp"

#pragma GCC visibility push(default)

namespace earmark {

struct Example {
  std::string path;
  std::vector<std::string> labels;
  /// Examples that share one are never split between training and testing. Empty: the artist tag.
  std::string group;
  std::string split;  ///< "train", "valid" or "test"; empty is left out of a given split
  /// An album, a song or a folder. Like the album tag, it keeps examples together where no group is known.
  std::string album;
};

struct Examples {
  std::vector<Example> items;
  std::string grouped_by;  ///< what the groups are, such as "artist"; "none" also leaves duplicates apart
  std::vector<std::string> notes;
};

struct ExampleOptions {
  bool from_tags = false;         ///< take labels from the files' genre tags
  std::string label;              ///< the CSV's column of labels, or with from_tags another field
  std::vector<std::string> only;  ///< keep just these labels
  std::string group;              ///< a column, or "none"; empty: `work` or `artist`, else the artist tag
  std::string split;              ///< the CSV's column that says train, valid or test
  bool need_labels = true;        ///< false lets a CSV do without a column of labels
};

/// From a folder with a subfolder for each label, a CSV with a `path` column, or a tagged folder.
/// A file that comes up twice is one example with the labels of both. Examples may have no labels.
Examples read_examples(const std::filesystem::path& source, const ExampleOptions& options = {},
                       const Settings& settings = {});

/// The same for examples that come with their labels. It refuses the options that need a CSV or tags.
Examples listed_examples(std::vector<Example> items, const ExampleOptions& options = {},
                         const Settings& settings = {});

/// What read_examples does last, for examples from elsewhere: it joins repeats and spellings, and applies
/// `only` and a `group` of "none".
Examples tidied(Examples examples, const ExampleOptions& options = {});

/// A key under which spellings of one label meet: "Hip-Hop" and "hip hop", or "R&B" and "RnB". Case, Latin
/// accents and what joins words are spelling. Other signs are not, so C and C#, or <120 and >120, stay apart.
std::string label_key(std::string_view label);

}  // namespace earmark

#pragma GCC visibility pop
