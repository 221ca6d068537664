#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "earmark/settings.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

/// Your word: what a person has said of their music, and their list of genres.
namespace earmark {

/// The name of the answer that gives the genre in the person's own terms.
inline constexpr std::string_view yours_name = "yours";

/// The genre to show and use: `yours` or, where that is unsure and there is no list, `genre`. Null if the
/// track has neither.
const Prediction* genre_of(const Track& track);

/// What a person says of some tracks. A part that is empty stays as it was. Each part takes
///  - a value: "Doom", "127.5" or "F#m", and for a genre or a mood several, as "Calm; Warm";
///  - "not Rock", which rules one out, or "not this", which rules out the answer that the track has now;
///  - "none".
/// A label in double quotes is taken as it stands.
struct Correction {
  std::string genre, mood, bpm, key;
};

/// Some tracks.
struct Selection {
  std::vector<std::filesystem::path> paths;  ///< files, folders and `Album.flac#3`; they are scanned first
  std::vector<TrackId> ids;                  ///< these need only the library
  bool albums = false;                       ///< with the other tracks of their albums
};

/// What came of a change to the word.
struct Corrected {
  std::int64_t step = 0;              ///< for take_back; 0 if all was so already
  std::size_t tracks = 0;             ///< that it was about
  std::vector<std::string> failures;  ///< "name: cause", for each file or row that was passed over
};

/// One genre tag, and what it is to be called.
struct GenreRow {
  std::string from;
  std::string to;          ///< empty for a placeholder; several are joined with ";"
  std::size_t tracks = 0;  ///< that have the tag
  std::string note;        ///< why `to` was proposed
};

using GenreList = std::vector<GenreRow>;

/// The word that goes with a library. Each change is on the disk when its call returns, and every job and
/// Collection sees it at once. Nothing here writes to a music file. Use it from one thread at a time.
class Word {
 public:
  explicit Word(Settings settings = {});
  Word(Word&&) noexcept;
  Word& operator=(Word&&) noexcept;
  ~Word();

  /// Throws, and records nothing, if a part of the correction cannot be understood.
  Corrected correct(const Selection& tracks, const Correction& correction);

  /// Forgets what was said of the tracks. `parts` may limit that to "genre", "mood", "bpm", "key" or "tag".
  Corrected clear(const Selection& tracks, const std::vector<std::string>& parts = {});

  /// Takes the genre tags of the tracks, or with none selected of the whole library, as a start. They weigh
  /// less than corrections. Placeholders and the tags that Earmark wrote do not count.
  Corrected take_tags(const Selection& tracks = {});

  /// Puts back what a step changed, except where a later step has changed it again.
  void take_back(std::int64_t step);

  /// What stands said of a track.
  Correction said_of(TrackId id);

  /// Writes a CSV with a row for each recording, and gives their number. A different file of corrections that
  /// has the name is kept under another.
  std::size_t save(const std::filesystem::path& file);

  /// Adds the corrections of a CSV that has the column `path`, and any of `genre`, `mood`, `bpm` and `key`. A
  /// row that has a `recording`, as `save` writes it, needs no file.
  Corrected load(const std::filesystem::path& file);

  /// The genre tags of the tracks, or with none selected of the whole library, with proposed merges. What
  /// the present list says of a tag stands. The commonest genres come first.
  GenreList genre_tags(const Selection& tracks = {});

  /// Makes the names under `to` the person's list, and each row a renaming. No rows means no list.
  Corrected use_list(const GenreList& rows);
  GenreList list();

  /// The labels that `yours` scores: those of the list, and any others that the person has used.
  std::vector<std::string> genres();

  /// It grows with every change by any program, and takes microseconds to read. 0 before the first.
  std::int64_t revision();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Before long work: throws if a list cannot be saved there, or would replace a file that is not one.
void check_genre_list_file(const std::filesystem::path& file);

/// As a CSV to edit. Another list of that name may hold someone's edits, so it gets another name, which is
/// returned.
std::filesystem::path save_genre_list(const GenreList& rows, const std::filesystem::path& file);

/// From a CSV with the columns `from` and `to`, or with the one column `genre`.
GenreList load_genre_list(const std::filesystem::path& file);

}  // namespace earmark

#pragma GCC visibility pop
