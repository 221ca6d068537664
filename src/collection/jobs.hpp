#pragma once

#include "collection/answerer.hpp"
#include "earmark/similar.hpp"
#include "library/library.hpp"

/// What a Collection does, on parts that a single job can also bring along itself.
namespace earmark::collection {

/// Puts the walk's files in the library, takes out those that have left its folders, and gives each track.
void scan(const library::Walk& walk, library::Library& library, const Answerer& answerer,
          const Settings& settings, const std::function<void(const Track&)>& take);

/// Gives every track of the library with its answers, in the order that they were added, on a thread of its
/// own.
void read(library::Library& library, const Answerer& answerer, const Settings& settings,
          const std::function<void(Analysed&)>& take);

/// A track that the user named.
struct Seed {
  std::string name;   ///< as it was spelt
  Analysed analysed;  ///< with its real path and its answers
};

/// Analyses audio if need be, without putting it among the library's tracks. Adds "name: cause" to `failures`
/// for each track that is not ok, and throws if that is all of them.
std::vector<Seed> hear(std::span<const library::File> files, library::Library& library,
                       const Answerer& answerer, const Settings& settings,
                       std::vector<std::string>& failures);

bool is_among(const Track& track, std::span<const Seed> seeds);

Similar nearest(const std::vector<std::string>& names, std::size_t count, library::Library& library,
                const Answerer& answerer, const Settings& settings);

/// For a job that finds no track to work with.
[[noreturn]] void throw_empty(const Settings& settings);

}  // namespace earmark::collection
