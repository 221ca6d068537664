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

  /// Whether a correction has settled its genre.
  bool is_answer() const { return !is_tag() && names_genre(); }
};

/// Whether the person has settled the track's genre.
bool is_answered(const Roster::Entry& track, const word::Store& store);

/// The examples from tags, and then the corrections in the order that they were made. They last as long as
/// the roster and the store stay as they are.
std::vector<Example> examples_in(const Roster& roster, const word::Store& store);

/// At most `count` of the examples, in their order. It chooses one track of each album, the newest first, and
/// then a second of each, and so on.
std::vector<Example> thinned(const std::vector<Example>& examples, std::size_t count);

/// The examples with each artist's together, and the artists in the order that they first came.
std::vector<Example> by_artist(const std::vector<Example>& examples);

std::vector<TrackId> ids_of(const std::vector<Example>& examples);

}  // namespace earmark::yours
