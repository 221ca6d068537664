#pragma once

#include <functional>
#include <span>

#include "library/library.hpp"

namespace earmark::library {

/// The files that are looked up at a time: enough to predict as a matrix.
inline constexpr std::size_t longest_run = 192;

/// What is known of one file.
struct Result {
  const File* file;
  std::vector<features::Analysis> analyses;  ///< one for each feature set; those of another medium are blank
  Status status = Status::ok;                ///< the worst among them, with its message
  std::string message;
  double seconds = 0;
  std::string artist;
  bool analysed = false;  ///< false if all came from the library
};

/// Gets the files' features from the library, or else from workers, storing each file as it finishes.
/// `take` gets the results in the files' order, a run at a time, on the caller's thread.
void analyse(std::span<const File> files, Library::Sets sets, Library& library, const Settings& settings,
             const std::function<void(std::vector<Result>)>& take);

/// The same for files by name, one at a time. The sets are of one medium, and a file of another is an error.
void analyse_paths(const std::vector<std::string>& paths, Library::Sets sets, const Settings& settings,
                   const std::function<void(Result&)>& take);

}  // namespace earmark::library
