#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "earmark/settings.hpp"
#include "library/file.hpp"

namespace earmark::library {

struct Walk {
  std::vector<File> files;                  ///< each once, in the order given and then by name
  std::vector<std::string> folders;         ///< the real paths of those given, and of those reached by a link
  std::vector<std::string> marked_folders;  ///< the real paths of those with the ignore marker
};

/// Finds the music below folders. A file that is named itself is always taken.
/// What cannot be read becomes a File with a problem.
Walk walk(std::span<const std::filesystem::path> paths, const Settings& settings);

/// The same, holding no list of files, so one with several names comes under each.
void walk(const std::filesystem::path& path, const Settings& settings, const std::function<void(File)>& take);

/// Whether a walk passes over this: it is clutter, or matches one of the excludes.
bool is_left_out(const std::string& path, const Settings& settings);

/// Describes files by name. It resolves a folder's links once for a run of files in it.
class Describer {
 public:
  File operator()(const std::string& path);

 private:
  std::string folder_, real_folder_;
};

}  // namespace earmark::library
