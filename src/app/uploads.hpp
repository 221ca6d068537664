#pragma once

#include <filesystem>
#include <list>
#include <optional>

#include "earmark/track.hpp"
#include "os/file_lock.hpp"

namespace earmark::app {

/// Copies of files that the person has dropped on the page, to check a mix that is in no library. The page
/// sends their bytes, so no request names a path. They lie in a private folder of the user's until the
/// app stops or, after a kill, until it next starts.
class Uploads {
 public:
  struct File {
    std::int64_t number = 0;
    std::string name;         ///< as the person knows it; only its extension reaches the disk
    Track track;              ///< its length is known once it has been heard
    std::size_t missing = 0;  ///< bytes that have yet to come
  };

  /// Removes what runs that were killed have left.
  Uploads();

  /// Gives the number of a new, empty file. Only the few that were used last are kept.
  std::int64_t begin(const std::string& name, std::size_t size);

  void append(std::int64_t number, std::string_view bytes);

  /// Throws unless all of it has come.
  File& whole(std::int64_t number);

  /// The message with the name of each file in place of its copy's path.
  std::string with_names(std::string message) const;

  void remove_all();

 private:
  File& find(std::int64_t number);

  std::filesystem::path folder_;      ///< made at the first upload
  std::optional<os::FileLock> lock_;  ///< tells other runs that the folder is in use
  std::list<File> files_;             ///< the longest unused first
  std::int64_t begun_ = 0;
};

}  // namespace earmark::app
