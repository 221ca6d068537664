#pragma once

#include <string>
#include <vector>

#include "earmark/playlist.hpp"

namespace earmark::cli {

/// A heading, and a line for each track with its start, tempo, key and energy. A line above it marks a rough
/// step.
std::vector<std::string> set_lines(const Playlist& set);

/// How many of the steps are smooth. It is empty if there is no step.
std::string set_summary(const Playlist& set);

}  // namespace earmark::cli
