#pragma once

#include "index/select.hpp"

namespace earmark::index {

/// For each track, in the order of their ids, a number that changes with its file or its analyses.
using Revisions = std::vector<std::pair<TrackId, std::uint64_t>>;

/// The answers that an index showed, kept in a cache beside the library. Working them out takes seconds for a
/// large library, so the next index shows these until it has done that again.
class Snapshot {
 public:
  Snapshot(const Rows& rows, const Revisions& revisions);

  /// It is empty if there is none for these models.
  Snapshot(const Settings& settings, const std::vector<Model>& own_models);

  void save(const Settings& settings, const std::vector<Model>& own_models);

  /// Gives its answers to the rows that have not changed, and returns their ids.
  std::unordered_set<TrackId> hand_over(std::vector<Row>& rows, const Revisions& revisions) &&;

 private:
  struct Entry {
    TrackId id = 0;
    std::uint64_t revision = 0;
    std::vector<std::string> genres, styles, filter_styles, moods;
    Guess genre_guess;
    Mixing mixing;
    bool genre_is_said = false;
    bool is_music = true;

    void fields(auto&& field);
  };

  std::vector<Entry> entries_;  ///< in the order of their ids
};

}  // namespace earmark::index
