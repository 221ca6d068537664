#include "tagging/album.hpp"

#include <algorithm>
#include <vector>

#include "earmark/text.hpp"

namespace earmark::tagging {
namespace {

using Album = std::vector<AlbumTrack*>;

/// Such as "CD1" or "Disc 2".
bool is_disc(const std::filesystem::path& folder) {
  auto name = folded(folder.filename().native());
  name.erase(std::min(name.find_first_of("0123456789"), name.size()));
  return name == "cd" || name == "disc" || name == "disk";
}

bool is_compilation(const Album& album) {
  std::vector<std::string> artists;
  for (const auto* track : album) {
    if (track->compilation || (!track->album_artist.empty() && artist_key(track->album_artist).empty()))
      return true;
    artists.push_back(artist_key(track->artist));
  }
  // Unmarked ones have no artist on most tracks. "A & B" counts for A, and sorts straight after it.
  std::ranges::sort(artists);
  for (std::size_t first = 0, last = artists.size() / 2; last < artists.size(); ++first, ++last) {
    if (artists[first].empty() ? artists[last].empty() : artists[last].starts_with(artists[first]))
      return false;
  }
  return true;
}

/// The genre of more than half of the sure tracks, if they are at least two, and a third of the album.
template <class Genre>
std::string agreed(const Album& album, Genre genre_of) {
  std::map<std::string, std::size_t> votes;
  std::size_t sure = 0;
  for (const auto* track : album) {
    if (!track->genre.empty()) ++votes[genre_of(track->genre)], ++sure;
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
    const auto folder = is_disc(track.folder) ? track.folder.parent_path() : track.folder;
    albums[{folded(track.album), track.album_artist.empty() ? folder.native() : folded(track.album_artist)}]
        .push_back(&track);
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
