#pragma once

#include <filesystem>
#include <map>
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

/// Finds the music below folders. A file that is named itself is always taken, and a cue sheet that is named
/// stands for the files that it divides. What cannot be read becomes a File with a problem.
Walk walk(std::span<const std::filesystem::path> paths, const Settings& settings);

/// The same, holding no list of files, so one with several names comes under each.
void walk(const std::filesystem::path& path, const Settings& settings, const std::function<void(File)>& take);

/// Whether a walk passes over this: it is clutter, or matches one of the excludes.
bool is_left_out(const std::string& path, const Settings& settings);

/// Whether it matches one of the excludes and is not clutter. Clutter may well lie above a file that was
/// named.
bool is_excluded(const std::string& path, const Settings& settings);

/// Describes files by name. It looks at each folder's links and cue sheets once.
class Describer {
 public:
  /// `Album.flac#3` names an entry of a cue sheet, unless a file has that very name. A cue sheet names the
  /// file that it divides, if that is just one.
  File operator()(const std::string& name);

  /// The files that a cue sheet divides, or else one File with a problem.
  std::vector<File> files_divided_by(const std::string& sheet);

 private:
  using Divisions = std::map<std::string, Division>;

  File describe(const std::string& path);
  const Divisions& divisions(const std::string& real_folder);

  std::string last_folder_;
  std::string last_real_folder_;
  std::map<std::string, Divisions> divisions_;
};

}  // namespace earmark::library
