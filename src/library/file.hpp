#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "features/feature_set.hpp"
#include "library/cue.hpp"
#include "os/stamp.hpp"

namespace earmark::library {

/// A file to analyse.
struct File {
  std::string path;       ///< as the user spelt it
  std::string real_path;  ///< absolute, without links: its name in the library
  os::Stamp stamp;
  features::Medium medium = features::Medium::audio;
  bool has_other_names = false;              ///< hard links
  int entry = 0;                             ///< the one entry of its cue sheet that is wanted; 0 for all
  bool undivided = false;                    ///< all of it is wanted as one track, whatever a sheet says
  std::shared_ptr<const Division> division;  ///< by a cue sheet beside it
  std::string problem;                       ///< why it cannot be read, if that is known already
};

/// A hash of samples of all the file's bytes, tags included. Libraries and journals of format 1 know a file
/// by it.
std::int64_t fingerprint(const std::string& path);
std::optional<std::int64_t> fingerprint_if_readable(const std::string& path);

}  // namespace earmark::library
