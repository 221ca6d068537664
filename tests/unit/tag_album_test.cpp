#include <gtest/gtest.h>

#include <functional>

#include "tagfile/fields.hpp"
#include "tagging/album.hpp"

namespace earmark::tagging {
namespace {

using tagfile::Values;

using Tweak = std::function<void(AlbumTrack&, int index)>;

/// The genres after agreement, of one album unless `edit` says otherwise.
Values agreed(
    const Values& genres, const Tweak& edit = [](AlbumTrack&, int) {}) {
  std::vector<AlbumTrack> tracks;
  for (int i = 0; const auto& genre : genres) {
    edit(tracks.emplace_back(
             AlbumTrack{.folder = "/music/one", .artist = "Band", .album = "One", .genre = genre}),
         i++);
  }
  agree_by_album(tracks, {{"Rock", "Rock"}, {"Metal", "Rock"}, {"Punk", "Rock"}, {"Jazz", "Jazz"}});
  Values result;
  for (const auto& track : tracks) result.push_back(track.genre);
  return result;
}

const Values mixed{"Jazz", "Jazz", "Rock", ""};

}  // namespace

TEST(Album, TakesTheGenreOfMostSureTracks) {
  EXPECT_EQ(agreed(mixed), Values(4, "Jazz"));
  EXPECT_EQ(agreed({"Metal", "Metal", "Punk"}), Values(3, "Metal"));
  EXPECT_EQ(agreed({"Metal", "Punk", "Jazz"}), Values(3, "Rock"));
}

TEST(Album, NeedsEnoughAgreement) {
  for (const auto& genres : {Values{"Jazz", "Jazz", "Rock", "Rock"}, Values{"Jazz", ""},
                             Values{"Jazz", "Jazz", "", "", "", "", ""}}) {
    EXPECT_EQ(agreed(genres), genres);
  }
}

TEST(Album, SpansDiscsAndGuests) {
  EXPECT_EQ(agreed(mixed, [](auto& track, int i) { track.folder /= i < 2 ? "CD1" : "Disc 2"; }),
            Values(4, "Jazz"));
  EXPECT_EQ(
      agreed(mixed, [](auto& track, int i) { track.artist += i > 0 ? " feat. " + std::to_string(i) : ""; }),
      Values(4, "Jazz"));
}

TEST(Album, NeedsOneArtistOnMoreThanHalfOfItsTracks) {
  const auto by = [](const Values& artists) {
    return agreed(mixed, [&](auto& track, int i) { track.artist = artists[i]; });
  };
  EXPECT_EQ(by({"Zed", "Band & Friend", "Band", "Band with Choir"}), Values(4, "Jazz"));
  EXPECT_EQ(by({"", "", "Band", ""}), Values(4, "Jazz"));
  EXPECT_EQ(by({"Band", "Zed", "Band & Friend", "Abe"}), mixed);
  EXPECT_EQ(by({"", "Band", "", "Zed"}), mixed);
}

TEST(Album, IsNeitherACompilationNorANamesakeNorLooseFiles) {
  EXPECT_EQ(agreed(mixed, [](auto& track, int i) { track.compilation = i == 0; }), mixed);
  EXPECT_EQ(agreed(mixed, [](auto& track, int) { track.album_artist = "Various Artists"; }), mixed);
  EXPECT_EQ(agreed(mixed, [](auto& track, int i) { track.artist = std::to_string(i); }), mixed);
  EXPECT_EQ(agreed(mixed, [](auto& track, int i) { track.folder /= i < 2 ? "a" : "b"; }), mixed);
  EXPECT_EQ(agreed(mixed, [](auto& track, int) { track.album = ""; }), mixed);
}

}  // namespace earmark::tagging
