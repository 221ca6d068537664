#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "earmark/mixing.hpp"
#include "earmark/settings.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// What a list shows of a track. Labels are the sure ones, best first.
struct Summary {
  Track track;        ///< without its answers
  TrackId album = 0;  ///< the first track of its album
  bool is_midi = false;

  std::vector<std::string> genres;  ///< in the person's own terms, where they have any
  Guess genre_guess;                ///< the best, sure or not; no label if there is none
  bool genre_is_said = false;
  std::vector<std::string> styles, moods;
  std::vector<std::string> filter_styles;  ///< its styles, and those that are scores alone and high
  Mixing mixing;
};

/// The tracks of one folder, with its discs, that have the same album tag. Those with none go together too.
struct AlbumSummary {
  TrackId id = 0;      ///< its first track
  std::string title;   ///< the folder's name, if it has no tag
  std::string artist;  ///< of most of its tracks, if there is one
  std::string genre;   ///< the commonest
  std::size_t tracks = 0;
  double seconds = 0;
};

/// A track must be readable, and pass every part that is filled in. Labels count where they are sure.
struct TrackFilter {
  std::string words;  ///< each is in its path, artist, title or album, whatever the case and accents
  std::string genre, style, mood;
  std::optional<Key> key;
  std::optional<NumberRange> bpm, energy;
  std::vector<TrackId> albums;  ///< it is on the album of one of these tracks
  bool unsure = false;          ///< it is music with no genre, of which the person has said nothing
};

/// Tracks with no value come last either way, and equal ones go by path.
struct TrackOrder {
  enum class By : std::uint8_t {
    path,
    artist,
    title,
    album,
    genre,
    style,
    mood,
    seconds,
    bpm,
    key,
    energy,
    added
  };

  /// By the name of one of those. Throws for any other.
  static By parse(std::string_view name);

  By by = By::path;
  bool descending = false;

  auto operator<=>(const TrackOrder&) const = default;
};

struct LabelCount {
  std::string label;
  std::size_t count = 0;
};

/// What there is to filter by. The commonest come first, but keys go round the Camelot wheel.
struct Facets {
  std::vector<LabelCount> genres, styles, moods, keys;
  std::size_t unsure = 0;
};

struct IndexState {
  std::uint64_t version = 0;  ///< grows whenever what the index gives has changed
  bool is_loading = true;     ///< some tracks, or their answers, have yet to be read for the first time
  std::size_t tracks = 0, albums = 0, unreadable = 0, tagged = 0;
};

struct MapPoint {
  TrackId id = 0;
  std::array<float, 2> position = {};  ///< from 0 to 1, near tracks that sound alike
  std::string genre;
};

/// A library in memory, for a program that browses it. Any threads may use it at once. One should keep
/// calling `update`, while the questions of the others are answered from what it has read so far.
class TrackIndex {
 public:
  /// It reads nothing yet. `own_models` replace the built-in ones of the same name.
  explicit TrackIndex(Settings settings = {}, std::vector<Model> own_models = {});
  ~TrackIndex();

  /// Takes a short step towards what any program has put in the library or the person's word: first names,
  /// and then answers. False if there is nothing to do for now.
  bool update();

  /// Answers these tracks ahead of their turn, as after a correction.
  void update(std::span<const TrackId> ids);

  IndexState state() const;
  Facets facets() const;

  std::vector<TrackId> tracks(const TrackFilter& filter, TrackOrder order = {}) const;

  /// The albums that have such a track, in the order of the first.
  std::vector<TrackId> albums(const TrackFilter& filter, TrackOrder order = {}) const;

  /// The tracks that are broken, silent or too short.
  std::vector<TrackId> unreadable() const;

  std::optional<Summary> find(TrackId id) const;
  std::optional<AlbumSummary> album_of(TrackId id) const;

  /// The calls below read the library, and take up to a second.

  /// Those of the tracks that the library holds, with all of their answers.
  std::vector<Track> answered(std::span<const TrackId> ids);

  /// By model, the likeliest labels, best first. Those of "genre" are the person's own, where they have any.
  std::map<std::string, std::vector<Guess>> scores(TrackId id, std::size_t count);

  /// Ids and distances, as `similar` finds them.
  std::vector<std::pair<TrackId, float>> neighbours(TrackId id, std::size_t count);

  std::vector<MapPoint> map();

  /// Sets of tracks that are one recording, and whose files are there.
  std::vector<std::vector<TrackId>> duplicates();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// What a person can do about a track that is not ok.
std::string advice_on(const Track& track);

}  // namespace earmark

#pragma GCC visibility pop
