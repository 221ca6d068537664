#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>

#include "features/feature_set.hpp"

namespace earmark::library {

/// What the file system says of a file. Times are in nanoseconds, and are only ever compared for equality.
struct Stamp {
  std::int64_t size = 0, modified = 0, changed = 0, inode = 0, device = 0;

  bool operator==(const Stamp&) const = default;

  static Stamp of(const struct stat& info);
  static std::optional<Stamp> of(const std::string& path);
};

/// A file to analyse.
struct File {
  std::string path;       ///< as the user spelt it
  std::string real_path;  ///< absolute, without links: its name in the library
  Stamp stamp;
  features::Medium medium = features::Medium::audio;
  std::string problem;         ///< why it cannot be read, if that is known already
  bool has_cue_sheet = false;  ///< one that divides it into several tracks
};

/// The tags that playlists and reports show. No model sees them.
struct Names {
  std::string artist, title, album, genre;
};

/// A hash of samples of the file's bytes, by which it is known again after a move.
std::int64_t fingerprint(const std::string& path);
std::optional<std::int64_t> fingerprint_if_readable(const std::string& path);

}  // namespace earmark::library
