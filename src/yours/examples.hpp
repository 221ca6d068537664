#pragma once

#include "word/store.hpp"
#include "yours/roster.hpp"

namespace earmark::yours {

/// A recording of the library, with what the person has said of its genre.
struct Example {
  const Roster::Entry* track = nullptr;
  const word::Evidence* evidence = nullptr;

  bool is_tag() const { return evidence->source == word::Evidence::Source::tag; }

  /// False if it only rules labels out.
  bool names_genre() const { return !evidence->is.empty() || evidence->none; }
};

/// Those from tags, and then the corrections in the order that they were made. They last as long as the
/// roster and the store stay as they are.
std::vector<Example> examples_in(const Roster& roster, const word::Store& store);

/// At most `count`, in their order: a track of each album, the newest first, then another of each, and so on.
std::vector<Example> thinned(const std::vector<Example>& examples, std::size_t count);

/// The places of the items, so ordered that equal keys are together, where the first of them was.
std::vector<std::size_t> grouped(const std::vector<Key>& keys);

}  // namespace earmark::yours
