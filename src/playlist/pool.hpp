#pragma once

#include <set>
#include <unordered_map>

#include "base/random.hpp"
#include "collection/jobs.hpp"
#include "collection/paths.hpp"
#include "playlist/choose.hpp"
#include "playlist/filter.hpp"

namespace earmark::playlist {

using Candidates = std::vector<Candidate>;

/// The tracks that pass a request, from which lists are drawn.
class Pool {
 public:
  /// Notes and failures go to `result`.
  Pool(const PlaylistRequest& request, const Settings& settings, Playlists& result);

  const std::vector<Model>& models() const { return answerer_.models(); }

  /// The candidates for each of the labels or, with no labels, for the one list.
  std::vector<Candidates> gather(const std::vector<Label>& labels);

  Indices choose(Candidates candidates, Limits limits);

  /// `usual_count` is for a request that sets no limit.
  Playlist draw(Candidates candidates, std::size_t usual_count);

 private:
  /// Why the request leaves a track out, or nothing.
  std::string_view objection_to(const Track& track) const;
  Index add(const collection::Analysed& analysed);
  void check_models_answered(std::span<const std::size_t> answered) const;
  bool is_playable(Index item);
  void note(const Track& track, std::string_view what);

  const PlaylistRequest& request_;
  const Settings& settings_;
  Playlists& result_;
  collection::Excludes excludes_{settings_};
  collection::Answerer answerer_;
  Filter filter_;
  library::Library library_;
  std::string root_;
  std::set<std::string> not_artists_;
  std::set<std::string> noted_;

  std::vector<Sound> sounds_;                ///< of every item
  std::vector<TrackId> ids_;                 ///< likewise
  std::unordered_map<Index, Track> tracks_;  ///< of the few items that come near to being chosen
  std::unordered_map<std::string, int> artist_by_spelling_;
  std::unordered_map<std::string, int> artist_by_key_;
};

}  // namespace earmark::playlist
