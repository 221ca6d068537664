#pragma once

#include "collection/answerer.hpp"
#include "library/library.hpp"
#include "tagfile/read.hpp"

namespace earmark::correcting {

/// A track that the person means.
struct Found {
  word::Recording recording = 0;
  Track track;           ///< with its real path
  std::size_t file = 0;  ///< its place among the files that were asked for
};

/// How much is to be known of each track.
enum class Depth : std::uint8_t {
  identity,  ///< its recording and names, which needs no decoding
  sound,     ///< it is also scanned into the library, so that what is said of it can be learnt from
  answers    ///< it also has its answers, with the genre in the person's terms
};

/// From paths and ids to recordings. Each track that it passes over gets an entry in `failures`.
class Finder {
 public:
  Finder(const Settings& settings, library::Library& library, Depth depth,
         std::vector<std::string>& failures);

  std::vector<Found> find(const Selection& selection);

  /// The audio of the library whose files are there.
  std::vector<Found> find_all();

  /// The audio files below folders, and those that are named.
  std::vector<library::File> files_at(const std::vector<std::filesystem::path>& paths);
  std::vector<Found> find_in(std::span<const library::File> files);

  /// The tags of each track's file, with just the fields that can be corrected and Earmark's notes on them.
  /// They are empty if it cannot be read.
  std::vector<std::optional<tagfile::Tags>> tags_of(std::span<const Found> tracks) const;

 private:
  std::vector<Found> find_by_id(std::span<const TrackId> ids);
  std::vector<Found> find_by_name(const std::vector<std::string>& names);
  std::vector<TrackId> album_mates(std::span<const Found> tracks);
  void add(std::span<library::Analysed> tracks, std::vector<Found>& found);

  const Settings& settings_;
  library::Library& library_;
  Depth depth_;
  std::vector<std::string>& failures_;
  collection::Answerer answerer_;
};

}  // namespace earmark::correcting
