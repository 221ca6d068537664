#pragma once

#include "correcting/finder.hpp"
#include "earmark/word.hpp"

namespace earmark {

struct Word::Parts {
  explicit Parts(Settings given) : settings(std::move(given)), store(settings), library(settings) {}

  correcting::Finder finder(correcting::Depth depth, std::vector<std::string>& failures) {
    return {settings, library, depth, failures};
  }

  Settings settings;
  word::Store store;
  library::Library library;
};

namespace correcting {

/// For each part, what is said of it.
using Sayings = std::map<word::Part, word::Saying>;

/// How much must be known of a track to record this of it.
Depth depth_for(const Sayings& sayings);

/// Adds an entry for each part. "not this" comes to name the track's answer, and is a failure if it has none.
void add_entries(const Found& found, const std::optional<tagfile::Tags>& tags, const Sayings& sayings,
                 std::vector<word::Entry>& entries, std::vector<std::string>& failures);

}  // namespace correcting
}  // namespace earmark
