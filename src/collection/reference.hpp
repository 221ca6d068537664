#pragma once

#include "collection/jobs.hpp"
#include "earmark/explain.hpp"
#include "mix/hearing.hpp"

/// Choosing the tracks that a mix is compared with, and hearing them.
namespace earmark::collection {

/// The tracks of a reference, before they are heard.
struct Choice {
  Reference::Kind kind = Reference::Kind::file;
  std::vector<library::File> files;  ///< one for each track
  std::size_t candidates = 0;
};

/// A file that a cue sheet divides is taken whole, unless an entry is named.
library::File track_named(const std::string& name);

Choice choose_file(const std::string& name);

/// These leave out `track`, and take a sample that changes little as tracks come and go.
Choice choose_among(std::vector<std::string> names, const library::File& track, Reference::Kind kind);
Choice choose_in_folder(const std::string& folder, const library::File& track, const Settings& settings);

/// A track with its answers, its real path and, if it is ok, its hearing.
struct Metered {
  Analysed analysed;
  mix::Hearing hearing;

  Mix measures() const;
};

/// One for each file. What is heard is kept, but no file joins the library.
std::vector<Metered> meter(std::span<const library::File> files, library::Library& library,
                           const Answerer& answerer, const Settings& settings);

/// Gives an explanation its reference and its findings. There is a track or more in `others`, all ok.
void compare(const Metered& track, std::vector<Metered> others, Reference& reference,
             std::vector<Finding>& findings);

}  // namespace earmark::collection
