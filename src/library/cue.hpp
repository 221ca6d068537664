#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tagfile/source.hpp"

/// Cue sheets, which divide an album in one file into its tracks.
namespace earmark::library {

/// One track of a divided file. It runs from its INDEX 01 to the next track's, as a CD player plays it.
struct CueEntry {
  /// The 3 of `Album.flac#3`: its place in its own file, from 1. So a second side's file begins at 1 again,
  /// and data tracks are not counted. Audio before the first track that is long enough to be a hidden track
  /// is the first entry in time and has the last number, so that the others keep the numbers on the sleeve.
  int number = 0;
  double start = 0;  ///< in seconds
  double end = 0;    ///< 0 for the last, unless a data track follows it: it runs to the file's end
  std::string artist;
  std::string title;
};

/// How one file is divided. It has two or more entries, or else none and a problem.
struct Division {
  std::string sheet;  ///< its path; empty if it is embedded
  std::string album;
  std::string genre;
  std::vector<CueEntry> entries;  ///< in order of time
  std::string problem;            ///< why the sheet cannot be followed, in plain words
};

/// How the sheets in a folder divide its files, by file name. `names` is the folder's sorted listing. Reads
/// nothing if no name is a sheet.
std::map<std::string, Division> divisions_in(const std::string& folder,
                                             const std::vector<std::string>& names);

/// By a CUESHEET tag or FLAC's CUESHEET block. It is cheap where there is none, and throws only SystemError.
std::optional<Division> embedded_division(const tagfile::Source& file);

/// Holds the entries against the file's true length: impossible times clear `entries` and set `problem`.
void check_times(Division& division, double seconds);

}  // namespace earmark::library
