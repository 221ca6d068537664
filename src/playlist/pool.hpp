#pragma once

#include <set>
#include <unordered_map>

#include "base/random.hpp"
#include "collection/jobs.hpp"
#include "collection/paths.hpp"
#include "playlist/filter.hpp"
#include "playlist/set.hpp"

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

  /// How many tracks it has passed over that were scanned before Earmark found tempo and key.
  std::size_t unmeasured() const { return unmeasured_; }

 private:
  using Take = std::function<void(const collection::Analysed&, float fit)>;

  /// These give the tracks that the request does not leave out.
  void read_library(bool for_each_label, const Take& take);
  void read_crate(const Take& take);

  bool has_limit() const { return request_.count > 0 || request_.seconds > 0; }
  Shape shape() const { return {.mix = request_.mix, .arc = request_.arc}; }
  bool is_set() const { return request_.mix || request_.arc != Arc::none; }

  /// A set does not start from the surest of a genre or mood, so the library need not be ranked by them.
  bool leaves_labels_to_sieve() const { return is_set() && !request_.has_crate() && request_.models.empty(); }

  /// Why the request leaves a track out, whatever its answers, or nothing.
  std::string_view objection_to(const Track& track) const;
  Index add(const collection::Analysed& analysed);
  void keep(Index item, const collection::Analysed& analysed);
  void check_models_answered(const std::vector<Model>& asked, std::span<const std::size_t> answered) const;
  Indices sift(const Indices& items);
  void load(Indices items);
  bool suits(const Track& track);
  bool can_name(const Track& track);
  Indices pick(Candidates candidates, std::size_t usual_count);
  void note(const Track& track, std::string_view what);

  const PlaylistRequest& request_;
  const Settings& settings_;
  Playlists& result_;
  collection::Excludes excludes_{settings_};
  collection::Answerer answerer_;  ///< the models that labels can be asked of come first
  Filter filter_;
  library::Library library_;
  std::string root_;
  std::set<std::string> not_artists_;
  std::set<std::string> noted_;

  std::vector<collection::Seed> seeds_;
  std::vector<Track> unheard_;  ///< of a crate: they are kept, but cannot be put in order
  std::size_t unmeasured_ = 0;

  std::vector<Sound> sounds_;                ///< of every item
  std::vector<TrackId> ids_;                 ///< likewise
  std::vector<bool> is_sifted_;              ///< likewise
  std::unordered_map<Index, Track> tracks_;  ///< of the few items that have passed the sieve
  std::unordered_map<std::string, int> artist_by_spelling_;
  std::unordered_map<std::string, int> artist_by_key_;
};

}  // namespace earmark::playlist
