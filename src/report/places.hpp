#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace earmark::report {

/// How a page names tracks so that it plays them, and tells nothing of the folders above the music.
///
/// A music folder is the deepest folder that holds all the tracks. Where that is the home folder or holds it,
/// each of its branches has a music folder of its own.
class Places {
 public:
  struct MusicFolder {
    std::string path;  ///< absolute, and ends with a slash
    std::string name;  ///< what is shown before its tracks' paths; empty if it is the only one
    std::string url;   ///< from the page, and ends with a slash; empty if the page has no way there
  };

  /// A file, as a page knows it.
  struct Place {
    std::size_t folder;  ///< among the music folders
    std::string url;     ///< from there
  };

  /// `files` are absolute, with no links among their folders. Where the way from the page's folder to a music
  /// folder would name others, a hidden link is made beside the page if `may_link`.
  Places(const std::vector<std::string_view>& files, const std::filesystem::path& page_folder, bool may_link);

  const std::vector<MusicFolder>& folders() const { return folders_; }

  /// Of one of the files.
  Place of(std::string_view file) const;

  /// A message with each path in it cut down to the part below its music folder, or else to its last name.
  std::string scrubbed(std::string_view message) const;

  /// The same for "path: cause", whose folders need not exist.
  std::string scrubbed_failure(std::string_view failure) const;

 private:
  const MusicFolder* holder_of(std::string_view path) const;
  std::string shown_folder(std::string_view folder) const;

  std::vector<MusicFolder> folders_;  // in the order of their paths
};

/// The absolute path, with the links among its folders resolved. The file itself may be one.
std::string in_real_folder(const std::filesystem::path& file);

}  // namespace earmark::report
