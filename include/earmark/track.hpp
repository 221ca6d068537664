#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "earmark/answers.hpp"
#include "earmark/status.hpp"

#pragma GCC visibility push(default)

namespace earmark {

/// A track's number in one library. It stays through moves and retags, and never passes to other audio.
using TrackId = std::int64_t;

/// A stretch of a file: usually all of it, or one entry of a cue sheet.
struct Track {
  /// From a scan, it is spelt as it was given. From the library, it is absolute and without links.
  std::string path;

  /// What the tags or the cue sheet said at the last scan. No model sees them.
  std::string artist, title, album, genre_tag;
  std::string bpm_tag, key_tag;

  double seconds = 0;
  Status status = Status::ok;
  std::string message;  ///< the cause of an error, or a remark on a track that is ok

  bool has_cue_sheet = false;  ///< its file holds several tracks, even if the sheet could not be followed
  int number = 0;              ///< the 3 of `Album.flac#3`; 0 for a whole file
  double start = 0;            ///< in seconds from the start of the file
  std::string cue_sheet;       ///< the path of its sheet; empty if it has none, or that is in the file

  TrackId id = 0;              ///< 0 if the library does not hold it
  std::int64_t recording = 0;  ///< a fingerprint of its file's audio; 0 if that is not known yet
  bool analysed = false;       ///< false if it came from the library

  bool music = true;  ///< false for speech, noise and tones
  Answers predictions;
};

/// What names the track to every job: its path, with `#3` for an entry of a cue sheet.
std::string name_of(const Track& track);

/// "Artist - Title", or as much as the tags give, with the file's name in place of a title.
std::string display_name(const Track& track);

/// Why a track that is not ok has no answers.
std::string cause_of(const Track& track);

/// The track as one line of JSON, without the newline. `models` are those that answered.
std::string to_json(const Track& track, const std::vector<Model>& models);

}  // namespace earmark

#pragma GCC visibility pop
