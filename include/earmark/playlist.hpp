#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earmark/mixing.hpp"
#include "earmark/model.hpp"
#include "earmark/settings.hpp"
#include "earmark/song.hpp"

#pragma GCC visibility push(default)

namespace earmark {

enum class PlaylistFormat : std::uint8_t { m3u, xspf, rekordbox };

/// How the energy goes along a set. A peak comes two thirds of the way through.
enum class Arc : std::uint8_t { none, rise, peak, fall };

/// Of "rise", "peak" or "fall". Throws for any other.
Arc parse_arc(std::string_view name);

/// Where another machine has a folder of this one.
struct PathMap {
  std::filesystem::path from;
  std::string to;  ///< such as "/Volumes/Music" or "D:\Music"
};

/// From "FROM=TO". Throws if either is missing.
PathMap parse_path_map(std::string_view text);

/// Which tracks are wanted. A track needs one of the genres, one of the moods and so on, of those
/// lists that are not empty. A family includes its members. Paths are excluded through the settings.
struct PlaylistRequest {
  std::vector<std::string> like;  ///< audio files to start from
  std::vector<std::string> genres, moods, labels;
  std::vector<std::string> not_genres, not_moods, not_labels, not_artists;
  std::vector<Model> models;       ///< where `labels` come from; one named genre or mood replaces that
  std::optional<float> min_score;  ///< the probability from which a label counts; else, if it is sure
  std::size_t count = 0;           ///< at most; 0 with no `seconds` is 25, or 100 for each of several lists
  double seconds = 0;              ///< at most; 0 for any length
  std::optional<std::uint64_t> seed;  ///< draw at random among the matches, rather than take the surest
  std::filesystem::path root;         ///< take only tracks below this folder
  PlaylistFormat format = PlaylistFormat::m3u;  ///< a track that it cannot name is left out

  std::optional<NumberRange> bpm, energy;  ///< as mixing_of gives them
  std::vector<std::string> keys;           ///< one of these, in any notation
  std::vector<std::string> styles;         ///< one of these
  bool mix = false;                        ///< so that each track can be mixed into the next
  Arc arc = Arc::none;

  /// A crate to take in place of the library: a playlist in M3U or a folder, and tracks of the library. All
  /// of it is kept, but for what the filters, `count` or `seconds` leave out.
  std::filesystem::path from;
  std::vector<TrackId> tracks;
  std::vector<PathMap> maps;  ///< taken backwards, for a playlist that was saved on that machine

  /// If there are any, only these tracks of the library are chosen from. Unlike a crate, they may be very
  /// many.
  std::vector<TrackId> among;

  bool has_crate() const { return !from.empty() || !tracks.empty(); }

  /// Whether it asks for anything that goes by tempo, key or energy.
  bool is_for_dj() const { return mix || arc != Arc::none || bpm || energy || !keys.empty(); }

  /// Whether these have an effect on one list. Lists for each label use them all.
  bool uses_min_score() const;
  bool uses(const Model& model) const;

  /// Throws if something that is asked for would have no effect on one list.
  void check_all_is_used() const;
};

/// Seconds, from a time such as "1h30m", "45 min", "90s" or "1:30:00". A bare number is minutes.
double parse_duration(std::string_view text);

struct Playlist {
  std::string name;  ///< its label, if it is one of several
  std::vector<Song> songs;
};

struct Playlists {
  std::vector<Playlist> lists;
  std::vector<std::string> notes;     ///< what was left out, and why
  std::vector<std::string> failures;  ///< "path: cause" for each seed or entry that could not be used
};

/// One list, in an order that flows, with artists apart and no recording twice unless a crate has it so.
/// What cannot be heard of a crate comes last. Throws if no track matches.
Playlists make_playlist(const PlaylistRequest& request, const Settings& settings = {});

/// A list for each genre, mood and label of the request's models that has ten such tracks.
Playlists make_playlist_for_each_label(const PlaylistRequest& request, const Settings& settings = {});

/// How a playlist names its tracks.
struct PathStyle {
  enum class Kind : std::uint8_t {
    automatic,  ///< relative if the track lies below the base, and else absolute
    relative,
    absolute
  };
  Kind kind = Kind::automatic;
  std::filesystem::path base;  ///< a player's music folder; empty: the playlist's own folder
  std::vector<PathMap> maps;   ///< a track below one of these folders gets its whole path on that machine
};

/// Before long work: throws if the style does not go with the format, or with its own maps.
void check_path_style(const PathStyle& style, PlaylistFormat format);

/// What every M3U playlist of Earmark's starts with.
inline constexpr std::string_view playlist_start = "#EXTM3U";

/// The format of "m3u8", "m3u", "xspf" or "xml". Throws for any other.
PlaylistFormat playlist_format(std::string_view extension);

/// Before long work: throws if write_playlist would refuse the file. Gives the format that its name asks for,
/// which is M3U if it has no extension.
PlaylistFormat check_playlist_file(const std::filesystem::path& path);

struct WrittenPlaylist {
  std::filesystem::path path;
  std::string failure;             ///< "path: cause" if it was one of several and was not written
  std::filesystem::path copy;      ///< where the playlist that it replaced is kept, if that was needed
  std::vector<std::string> notes;  ///< "path: cause" for each track that some player will miss
};

/// It replaces another playlist, but no other kind of file, and keeps a copy of one that a person made or
/// edited.
WrittenPlaylist write_playlist(const Playlist& playlist, const std::filesystem::path& path,
                               const PathStyle& style = {});

/// What write_playlist would write to a file whose place is not known, such as a download.
std::string playlist_text(const Playlist& playlist, PlaylistFormat format, const PathStyle& style = {});

/// Writes each list into the folder under its name. It replaces only files that it wrote itself and that
/// nobody has changed since.
std::vector<WrittenPlaylist> write_playlists(const std::vector<Playlist>& playlists,
                                             const std::filesystem::path& folder, const PathStyle& style = {},
                                             std::string_view extension = "m3u8");

}  // namespace earmark

#pragma GCC visibility pop
