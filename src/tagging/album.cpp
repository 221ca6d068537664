#include "tagging/album.hpp"

#include <algorithm>
#include <vector>

#include "earmark/text.hpp"
#include "library/kinds.hpp"

namespace earmark::tagging {
namespace {

using Album = std::vector<AlbumTrack*>;

bool is_compilation(const Album& album) {
  std::vector<std::string> artists;
  for (const auto* track : album) {
    const bool by_various = !track->album_artist.empty() && artist_key(track->album_artist).empty();
    if (track->compilation || by_various) return true;
    artists.push_back(artist_key(track->artist));
  }
  // On an unmarked one, no artist has most of the tracks. "A & B" counts for A, and sorts straight after it.
  std::ranges::sort(artists);
  const auto half = artists.size() / 2;
  for (std::size_t i = 0; i + half < artists.size(); ++i) {
    const auto& first = artists[i];
    const auto& last = artists[i + half];
    const bool has_most = first.empty() ? last.empty() : last.starts_with(first);
    if (has_most) return false;
  }
  return true;
}

/// The genre of more than half of the sure tracks, if they are at least two, and a third of the album.
template <class Genre>
std::string agreed(const Album& album, Genre genre_of) {
  std::map<std::string, std::size_t> votes;
  std::size_t sure = 0;
  for (const auto* track : album) {
    if (track->genre.empty()) continue;
    ++votes[genre_of(track->genre)];
    ++sure;
  }
  for (const auto& [genre, count] : votes) {
    if (2 * count > sure && count >= 2 && 3 * count >= album.size()) return genre;
  }
  return "";
}

}  // namespace

void agree_by_album(std::span<AlbumTrack> tracks, const std::map<std::string, std::string>& families) {
  std::map<std::pair<std::string, std::string>, Album> albums;
  for (auto& track : tracks) {
    if (track.album.empty()) continue;
    const auto folder =
        library::is_disc_folder(track.folder.native()) ? track.folder.parent_path() : track.folder;
    const auto owner = track.album_artist.empty() ? folder.native() : folded(track.album_artist);
    albums[{folded(track.album), owner}].push_back(&track);
  }
  for (const auto& [name, album] : albums) {
    if (is_compilation(album)) continue;
    auto genre = agreed(album, std::identity());
    if (genre.empty()) genre = agreed(album, [&](const std::string& member) { return families.at(member); });
    if (genre.empty()) continue;
    for (auto* track : album) track->genre = genre;
  }
}

}  // namespace earmark::tagging
