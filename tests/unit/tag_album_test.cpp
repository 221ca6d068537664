#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "model/definition.hpp"
#include "tagfile/fields.hpp"
#include "tagging/album.hpp"

namespace earmark::tagging {
namespace {

using tagfile::Values;

using Tweak = std::function<void(AlbumTrack&, int index)>;

const model::Definition genres_known{
    .labels = {"Rock", "Metal", "Punk", "Jazz"}, .families = {0, 0, 0, 3}, .threshold = 0.6f};

Prediction scored(float rock, float jazz) {
  return model::decide(genres_known, Vector{{rock, 0, 0, jazz}}, true);
}

/// A track that is sure of this genre or, with none, torn between Rock and Jazz.
Prediction sure_of(const std::string& genre) {
  if (genre.empty()) return scored(0.5f, 0.5f);
  Vector scores = Vector::Constant(4, 0.01f);
  scores[std::ranges::find(genres_known.labels, genre) - genres_known.labels.begin()] = 0.97f;
  return model::decide(genres_known, scores, true);
}

/// The genres after agreement, of one album unless `edit` says otherwise.
Values agreed(
    const Values& genres, const Tweak& edit = [](AlbumTrack&, int) {}) {
  std::vector<AlbumTrack> tracks;
  for (int i = 0; const auto& genre : genres) {
    tracks.push_back({.folder = "/music/one", .artist = "Band", .album = "One", .genre = sure_of(genre)});
    edit(tracks.back(), i++);
  }
  agree_by_album(tracks, genres_known);
  Values result;
  for (const auto& track : tracks)
    result.push_back(track.genre.labels.empty() ? "" : track.genre.labels[0].label);
  return result;
}

const Values mixed{"Jazz", "Jazz", "Rock", ""};

}  // namespace

TEST(Album, TakesTheGenreOfItsPooledScores) {
  EXPECT_EQ(agreed(mixed), Values(4, "Jazz"));
  EXPECT_EQ(agreed({"Metal", "Metal", "Punk"}), Values(3, "Metal"));
  EXPECT_EQ(agreed({"Metal", "Punk", "Jazz"}), Values(3, "Rock"));
}

TEST(Album, CountsTheTracksThatAreUnsure) {
  const auto leaning = [](auto& track, int i) {
    track.genre = i == 0 ? scored(0.65f, 0.35f) : scored(0.38f, 0.58f);
  };
  EXPECT_EQ(agreed(Values(12), leaning), Values(12, "Jazz"));
}

TEST(Album, GetsNoGenreAtAllIfItIsTorn) { EXPECT_EQ(agreed({"Jazz", "Jazz", "Rock", "Rock"}), Values(4)); }

TEST(Album, GetsNoGenreIfTheModelKnowsFewOfItsTracks) {
  EXPECT_EQ(agreed(Values(4, "Jazz"), [](auto& track, int i) { track.genre.familiar = i == 0; }), Values(4));
}

TEST(Album, LeavesWhatThePersonSaid) {
  const auto with_a_word = [](auto& track, int i) { track.genre.said = i == 2; };
  EXPECT_EQ(agreed(mixed, with_a_word), (Values{"Jazz", "Jazz", "Rock", "Jazz"}));
}

TEST(Album, AlwaysHasOneAnswerAndKeepsOneThatAllShare) {
  std::mt19937 random(1);
  const auto with_rock_up_to = [&](float most) {
    return [&random, most](AlbumTrack& track, int) {
      const float rock = std::uniform_real_distribution<float>(0, most)(random);
      track.genre = scored(rock, 1 - rock);
    };
  };
  for (std::size_t size = 2; size < 30; ++size) {
    const auto any = agreed(Values(size), with_rock_up_to(1));
    EXPECT_EQ(any, Values(size, any[0]));
    EXPECT_EQ(agreed(Values(size), with_rock_up_to(0.4f)), Values(size, "Jazz"));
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
  EXPECT_EQ(agreed(mixed, [](auto& track, int i) { track.folder /= i < 2 ? "a" : "b"; }),
            (Values{"Jazz", "Jazz", "Rock", "Rock"}));
  EXPECT_EQ(agreed(mixed, [](auto& track, int) { track.album = ""; }), mixed);
}

}  // namespace earmark::tagging
