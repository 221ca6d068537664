#pragma once

#include <functional>

#include "library/analyses.hpp"
#include "library/places.hpp"
#include "library/schema.hpp"

namespace earmark::library {

/// The tags that the library keeps and that Earmark may write.
struct Retagged {
  std::string genre, bpm, key;
};

/// The tracks that scans have found and the analyses of their recordings, kept so that each is decoded once.
/// docs/formats.md describes the tables.
class Library {
 public:
  /// Which of a track's analyses have just been made, as places among the sets.
  using Fresh = std::vector<std::size_t>;

  explicit Library(const Settings& settings);

  bool is_empty();

  /// Makes many lookups quicker. `look_up` must store nothing.
  void reading(const std::function<void()>& look_up) { database_->reading(look_up); }

  struct Known {
    std::vector<Analysed> tracks;
    bool is_unlisted = false;  ///< whether any of them is
  };

  /// The file's tracks, with the analyses that there are. None if it is new, or it or its cue sheet changed.
  Known tracks_in(const File& file, Sets sets);

  void list_again(const File& file);

  /// See released.hpp.
  void adopt_released(const File& file, std::int64_t recording);

  /// Gives the tracks of a file that is new or has changed the analyses that their recordings have. Errors
  /// and damage are left out, since the change may have mended the file.
  void recall(const File& file, std::span<Analysed> tracks, Sets sets);

  /// Stores a file's fresh analyses and, for an `arrival`, its tracks. `fresh` goes by track.
  void store(const std::optional<Arrival>& arrival, std::span<Analysed> tracks, Sets sets,
             std::span<const Fresh> fresh, Listing listing);

  /// Notes that Earmark has just rewritten a file's tags, so that a scan need not read it. `before` is its
  /// stamp before that.
  void keep_after_retag(const std::string& real_path, const os::Stamp& before, const Retagged& tags);

  /// Takes out the files that have left the walked folders, but not those on a drive that is unplugged.
  void forget_missing(const Walk& walk);

  /// Takes out a file, all below a folder, or entries of a cue sheet. Gives the number of tracks.
  std::size_t forget(const std::string& real_path);

  /// Every listed track, in the order that they were added, with the analyses of any sets, by excerpts or
  /// whole.
  void for_each(Sets sets, const std::function<void(Analysed&)>& visit);

  /// Just the ids and the values of one dense set, for a search that passes over most tracks.
  void for_each_values(const features::FeatureSet& set,
                       const std::function<void(TrackId, std::span<const float>)>& visit);

  /// The same for any set, with the whole analysis. It is always ok.
  void for_each_analysis(const features::FeatureSet& set,
                         const std::function<void(TrackId, const features::Analysis&)>& visit);

  /// For each listed track by id, a number that changes with its file or its analyses.
  std::vector<std::pair<TrackId, std::uint64_t>> revisions();

  /// Changes whenever another Library, in any process, has stored something. It takes microseconds.
  std::int64_t outside_revision();

  /// What the library knows of a track beside its analyses. The texts last for one visit.
  struct Listed {
    TrackId id = 0;
    std::int64_t fingerprint = 0;  ///< of its recording; 0 if that is not known yet
    std::string_view path, artist, album, genre_tag;
  };

  /// Every listed track that is not MIDI, whatever its status. It reads no analysis, and so is quick.
  void for_each_audio_track(const std::function<void(const Listed&)>& visit);

  /// One listed track.
  std::optional<Analysed> track(TrackId id, Sets sets);

  /// Those of these that are listed, in their order.
  std::vector<Analysed> tracks(std::span<const TrackId> ids, Sets sets);

  /// The file of a track, as it was when it was stored.
  Arrival file_of(TrackId id);

  /// The real paths at which jobs last saw a recording, or any. The files may have gone since.
  std::vector<std::string> paths_of(std::int64_t recording);
  std::vector<std::string> paths();

 private:
  std::string first_key(Sets sets) const;
  std::optional<features::Analysis> analysis_for(const Database::Rows& row, Sets sets, std::size_t set);
  void visit_rows(Database::Rows& rows, Sets sets, const std::function<void(Analysed&)>& visit);

  std::unique_ptr<Database> database_;
  Analyses analyses_{*database_};
  Places places_{*database_};
  bool whole_;
};

}  // namespace earmark::library
