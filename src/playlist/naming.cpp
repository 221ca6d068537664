#include "playlist/naming.hpp"

#include "playlist/m3u.hpp"

namespace earmark::playlist {

Naming naming_of(const Song& track, const PlaylistRequest&) {
  if (!m3u::can_list(track.path)) {
    return {.possible = false,
            .note = "left out, as a playlist cannot hold a name with a line break or a final space"};
  }
  return {.note = std::string(m3u::doubt_about(track.path))};
}

}  // namespace earmark::playlist
