#pragma once

#include "collection/jobs.hpp"
#include "earmark/playlist.hpp"

namespace earmark::playlist {

/// Every track of the request's crate, in its order and as often as it is listed, with its real path and its
/// answers. What is missing or cannot be heard is there too, as a track that is not ok. New files are
/// analysed, and do not join the library's tracks.
std::vector<collection::Analysed> hear_crate(const PlaylistRequest& request, library::Library& library,
                                             const collection::Answerer& answerer, const Settings& settings);

}  // namespace earmark::playlist
