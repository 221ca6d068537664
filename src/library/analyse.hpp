#pragma once

#include <functional>
#include <span>

#include "library/library.hpp"

namespace earmark::library {

/// The files that are looked up at a time: enough to predict as a matrix.
inline constexpr std::size_t longest_run = 192;

/// Gets the features of the files' tracks from the library, or else from workers, storing each file as it
/// finishes. `take` gets the tracks in order, a run at a time, on the caller's thread. A file that cannot be
/// read is one track with an error.
void analyse(std::span<const File> files, Sets sets, Library& library, Listing listing,
             const Settings& settings, const std::function<void(std::vector<Analysed>)>& take);

/// Describes files by name, for `sets` that are of one medium. A file of another has a problem.
std::vector<File> files_named(const std::vector<std::string>& names, Sets sets);

/// `analyse` for such files, a track at a time. They join the library.
void analyse_paths(const std::vector<std::string>& names, Sets sets, const Settings& settings,
                   const std::function<void(Analysed&)>& take);

}  // namespace earmark::library
