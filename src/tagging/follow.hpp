#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "earmark/settings.hpp"
#include "tagfile/read.hpp"

/// Finding the files of a plan or a run again, after any mix of moves, renames, retags and copies.
namespace earmark::tagging {

/// Where scans last saw any file, or a recording. Nothing if there is no library that can be read.
std::vector<std::string> library_paths(const Settings& settings);

/// A file as it is now.
struct Sighting {
  std::string path;  ///< with no links in it; empty for a file that is not looked at
  std::optional<os::Stamp> stamp;
  std::int64_t recording = 0;  ///< that a scan found in it when it had this stamp, if any did
};

/// Gives the sightings their recordings, which spares reading the files.
void recall_recordings(std::span<Sighting> files, const Settings& settings);

/// What tells apart the files that hold one recording. A 0 means that it is not known.
struct Marks {
  std::int64_t file_id = 0;  ///< see os::file_id
  std::int64_t names = 0;    ///< a hash of the title, artist and album

  static Marks of(const tagfile::Source& file, const tagfile::Tags& tags);
};

/// A file that is looked for.
struct Sought {
  std::string path;      ///< where it was, with no links in it
  std::int64_t key = 0;  ///< what it has in common only with its copies: as a rule, its recording
  Marks marks;
  bool is_known_there = false;  ///< so that it need not be read
};

/// A file that has the key of one that is looked for.
struct Candidate {
  std::filesystem::path path;
  Marks marks;
  tagfile::Tags tags;
};

struct Search {
  std::function<std::int64_t(const std::filesystem::path& path, const tagfile::Source& file)> key_of;
  /// Where else files with a key may be. It is asked only about files that are not plainly where they were.
  std::function<std::vector<std::string>(std::int64_t key)> places_of;
  /// Whether the candidate has the tags that sought[index] should have.
  std::function<bool(std::size_t index, const Candidate&)> fits;
  /// Whether the candidate is known to be another file than sought[index].
  std::function<bool(std::size_t index, const Candidate&)> is_another = [](std::size_t, const Candidate&) {
    return false;
  };
  /// Whether the same is to be done to two of the sought files, so that it does not matter which is which.
  std::function<bool(std::size_t, std::size_t)> are_alike;
};

/// A search by recording, in the places that the library knows. The caller adds `fits` and `are_alike`.
Search search_by_recording(const Settings& settings);

struct Whereabouts {
  std::string path;     ///< where it is or, if it was not found, where it was
  std::string problem;  ///< why it was not found
};

/// Gives each sought file a different file with its key, or none.
std::vector<Whereabouts> follow(std::span<const Sought> sought, const Search& search,
                                const Settings& settings);

}  // namespace earmark::tagging
