#include "playlist/naming.hpp"

#include "playlist/m3u.hpp"

namespace earmark::playlist {

Naming naming_of(const Song& track, const PlaylistRequest& request) {
  if (request.format == PlaylistFormat::xspf || fits_a_line(track.path)) return {};
  return {.possible = false,
          .note = "left out, as M3U cannot hold a name with a line break or a final space; XSPF can"};
}

}  // namespace earmark::playlist
