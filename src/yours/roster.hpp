#pragma once

#include <unordered_set>

#include "library/library.hpp"

/// Learning a person's own genres. docs/yours.md describes the method.
namespace earmark::yours {

/// A hash, which often stands for a name. For an unknown name it is 0.
using Hash = std::uint64_t;

/// A hash of the bytes. To hash several things together, give the last hash as the seed.
Hash hashed(std::string_view bytes, Hash seed = 0);

/// What a track's tags say that it belongs to. Each artist's part of a compilation is an album of its own.
struct Names {
  Hash artist = 0;
  Hash album = 0;
};

/// The library's audio tracks without their features, which is quick to read.
class Roster {
 public:
  struct Entry {
    TrackId id = 0;
    std::int64_t recording = 0;  ///< its fingerprint, by which corrections are kept
    Names names;
    std::size_t tag = 0;   ///< its genre tag, as a place in `tags`
    bool is_copy = false;  ///< of the entry before it

    /// What one answer can cover: its album or, with none, the recording alone.
    Hash album_or_self() const { return names.album != 0 ? names.album : static_cast<Hash>(recording); }

    /// What is held out together: its artist or, with none, its album.
    Hash group() const { return names.artist != 0 ? names.artist : album_or_self(); }
  };

  Roster() = default;
  explicit Roster(library::Library& library);

  /// Sorted by recording. That is a hash, so the first few are a random sample which changes little with
  /// time.
  const std::vector<Entry>& entries() const { return entries_; }

  /// Each different genre tag once. The first is empty.
  const std::vector<std::string>& tags() const { return tags_; }

  /// The track need not be in the library.
  Names names_of(const Track& track) const;

 private:
  void find_vague_names();
  Names without_vague(Names names) const;

  std::vector<Entry> entries_;
  std::vector<std::string> tags_{""};
  std::unordered_set<Hash> vague_;  ///< names that so many tracks share that they say nothing
};

}  // namespace earmark::yours
