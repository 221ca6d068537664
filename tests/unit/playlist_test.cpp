#include <gtest/gtest.h>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "base/seal.hpp"
#include "earmark/error.hpp"
#include "earmark/playlist.hpp"
#include "neighbours/map.hpp"
#include "playlist/choose.hpp"

namespace earmark::playlist {
namespace {

using neighbours::map_of;

std::vector<Sound> random_tracks(Index count, int artists, Random& random) {
  std::vector<Sound> tracks;
  for (int i = 0; i < count; ++i)
    tracks.push_back({random.uniform_matrix(1, 32).normalized(), i % artists, 100 + 200 * random.uniform()});
  return tracks;
}

/// The first track fits best.
std::vector<Candidate> in_order(Index count) {
  std::vector<Candidate> candidates;
  for (const Index i : first_indices(count)) candidates.push_back({i, 1e-4f * static_cast<float>(i)});
  return candidates;
}

Indices any(const Indices& tracks) { return tracks; }

Indices all_but_100(Indices tracks) {
  std::erase(tracks, 100);
  return tracks;
}

TEST(Order, KeepsEveryTrackAndPartsArtistsWhereThatCanBeDone) {
  Random random(1);
  for (const Index count : {1, 2, 3, 8, 31, 100, 900}) {
    for (const int artists : {2, 3, 10}) {
      auto tracks = random_tracks(count, artists, random);
      for (auto& track : tracks) {  // an artist's tracks sound alike, which draws them together
        track.signature[track.artist] += 2;
        track.signature.normalize();
      }
      const auto order = in_flowing_order(tracks, first_indices(count));
      EXPECT_EQ(order[0], 0);
      EXPECT_TRUE(std::ranges::is_permutation(order, first_indices(count)));
      for (Index i = 1; i < count; ++i)
        ASSERT_NE(tracks[order[i]].artist, tracks[order[i - 1]].artist) << count;
    }
  }
}

TEST(Order, FollowsACurve) {
  std::vector<Sound> tracks;
  for (int i = 0; i < 50; ++i) {
    const float angle = 0.05f * static_cast<float>(i * 7 % 50);
    tracks.push_back({(Vector(2) << std::cos(angle), std::sin(angle)).finished()});
  }
  const auto order = in_flowing_order(tracks, first_indices(50));
  for (Index i = 0; i < 50; ++i) EXPECT_EQ(order[i] * 7 % 50, i);
}

TEST(Choose, MakesUpForCopiesAndMissingFiles) {
  Random random(2);
  auto tracks = random_tracks(200, 200, random);
  for (Index i = 1; i < 100; ++i) {
    tracks[i] = tracks[0];
    tracks[i].artist = -1;
  }
  EXPECT_EQ(choose(tracks, in_order(200), {3}, 0.13f, all_but_100), (Indices{0, 101, 102}));
}

TEST(Choose, KeepsAnotherCutOfARecording) {
  const Vector sound = Vector::Ones(4).normalized();
  const std::vector<Sound> tracks = {{sound, -1, 200}, {sound, -1, 203}, {sound, -1, 420}};
  EXPECT_EQ(choose(tracks, in_order(3), {3}, 0.13f, any), (Indices{0, 2}));
}

TEST(Choose, FillsADurationWithoutPassingIt) {
  Random random(3);
  const auto tracks = random_tracks(500, 50, random);
  for (const double limit : {50, 400, 3600, 30000}) {
    double seconds = 0;
    for (const Index i : choose(tracks, in_order(500), {0, limit}, 0.13f, any)) seconds += tracks[i].seconds;
    EXPECT_LE(seconds, limit);
    EXPECT_GT(seconds, limit - 200);
  }
}

TEST(Choose, TakesFewByOneArtistAndGivesSeedsTurns) {
  Random random(4);
  auto tracks = random_tracks(100, 100, random);
  for (Index i = 0; i < 50; ++i) tracks[i].artist = 0;
  auto candidates = in_order(100);
  candidates[98].seed = candidates[99].seed = 1;
  EXPECT_EQ(choose(tracks, candidates, {5}, 0.13f, any), (Indices{0, 98, 50, 99, 51}));
}

TEST(M3u, KnowsItsOwnTextUntilItIsEdited) {
  const auto text = sealed("#EXTM3U\na.mp3\n", CommentStyle::m3u);
  EXPECT_TRUE(is_sealed(text));
  EXPECT_FALSE(is_sealed(text + "b.mp3\n"));
  EXPECT_FALSE(is_sealed(text.substr(1)));
  EXPECT_FALSE(is_sealed(""));
}

TEST(Duration, IsReadAsPeopleWriteIt) {
  for (const auto* text : {"90", "90m", "90 min", "1.5h", "1h30", "1H 30M", "1:30:00", "90:00", "5400s"})
    EXPECT_EQ(parse_duration(text), 5400) << text;
  EXPECT_EQ(parse_duration("1 hr 29 mins 60 sec"), 5400);
  for (const auto* text : {"", "0", "-5", "soon", "5x", "nan", "1:75"})
    EXPECT_THROW(parse_duration(text), Error) << text;
}

TEST(Map, KeepsClustersApart) {
  constexpr Index clusters = 12;
  Random random(5);
  for (const Index count : {240, 3600}) {
    const Matrix centres = random.uniform_matrix(clusters, 40);
    Matrix rows = 0.4 * random.uniform_matrix(count, 40);
    for (Index i = 0; i < count; ++i) rows.row(i) += centres.row(i % clusters);
    Matrix points = map_of(rows);
    EXPECT_TRUE((points.array() >= 0 && points.array() <= 1).all());
    int right = 0;
    for (Index i = 0; i < 100; ++i) {
      Eigen::VectorXf squares = (points.rowwise() - points.row(i)).rowwise().squaredNorm();
      squares[i] = INFINITY;
      right += (std::ranges::min_element(squares) - squares.begin()) % clusters == i % clusters;
    }
    EXPECT_GE(right, 95) << count;
  }
}

TEST(Map, TakesFewRowsAndEqualOnes) {
  for (const Index count : {0, 1, 2, 20}) {
    const Matrix points = map_of(Matrix::Ones(count, 200));
    EXPECT_EQ(points.rows(), count);
    EXPECT_TRUE(points.allFinite());
  }
}

}  // namespace
}  // namespace earmark::playlist
