#include "playlist/naming.hpp"

#include "playlist/cue.hpp"
#include "playlist/m3u.hpp"

namespace earmark::playlist {

Naming naming_of(const Song& track, const PlaylistRequest& request) {
  if (request.format == PlaylistFormat::xspf) return {};
  if (request.format == PlaylistFormat::rekordbox) {
    if (track.number == 0 || request.has_crate()) return {};
    return {.possible = false, .note = "left out, as Rekordbox cannot play a part of a file"};
  }
  if (!fits_a_line(track.path) || (!track.cue_sheet.empty() && !fits_a_line(track.cue_sheet))) {
    return {.possible = false,
            .note = "left out, as M3U cannot hold a name with a line break or a final space; XSPF can"};
  }
  if (track.number > 0 && !why_vlc_misses(track.path).empty() && !mpd_path_of(track)) {
    return {
        .possible = false,
        .note =
            "left out, as neither MPD nor VLC would find this part of a file from M3U; VLC will from XSPF"};
  }
  return {};
}

}  // namespace earmark::playlist
