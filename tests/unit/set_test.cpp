#include "playlist/set.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/indices.hpp"
#include "base/random.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark::playlist {
namespace {

std::vector<Sound> random_tracks(int count, Random& random) {
  std::vector<Sound> tracks;
  for (int i = 0; i < count; ++i) {
    const Key key{.tonic = static_cast<int>(12 * random.uniform()), .minor = random.uniform() < 0.5};
    tracks.push_back({.signature = random.uniform_matrix(1, 16).normalized(),
                      .artist = i % 97,
                      .seconds = 100 + 200 * random.uniform(),
                      .mixing = {.bpm = 70 + 110 * random.uniform(),
                                 .key = key,
                                 .energy = random.uniform(),
                                 .bpm_is_sure = true,
                                 .key_is_sure = true}});
  }
  return tracks;
}

std::vector<Candidate> all_of(const std::vector<Sound>& tracks) {
  std::vector<Candidate> candidates;
  for (const Index i : first_indices(std::ssize(tracks))) candidates.push_back({.track = i, .cost = 0});
  return candidates;
}

double mean_energy(const std::vector<Sound>& tracks, const Indices& set, int from, int to) {
  double sum = 0;
  for (int i = from; i < to; ++i) sum += tracks[set[i]].mixing.energy.value_or(0);
  return sum / (to - from);
}

TEST(Set, FindsASmoothOrderThatWasShuffled) {
  Random random(1);
  for (int trial = 0; trial < 3; ++trial) {
    auto tracks = random_tracks(25, random);
    for (std::size_t i = 1; i < tracks.size(); ++i) {
      const auto before = tracks[i - 1].mixing;
      auto key = before.key.value_or(Key{});
      key.tonic = (key.tonic + (random.uniform() < 0.7 ? 7 : 5)) % 12;
      tracks[i].mixing.key = key;
      tracks[i].mixing.bpm = before.bpm.value_or(0) * (0.96 + 0.09 * random.uniform());
    }
    auto shuffled = first_indices(25);
    for (auto& item : shuffled) item = item * 7 % 25;
    const auto set = in_set_order(tracks, shuffled, {.mix = true}, false);
    EXPECT_TRUE(std::ranges::is_permutation(set, shuffled));
    EXPECT_EQ(rough_steps(tracks, set), 0);
  }
}

TEST(Set, KeepsEveryTrackOfATinyCrateAndItsFirstIfAsked) {
  Random random(2);
  for (const int count : {0, 1, 2, 3, 5}) {
    auto tracks = random_tracks(count, random);
    if (count > 1) tracks[1].mixing = {};
    const auto set = in_set_order(tracks, first_indices(count), {.mix = true, .arc = Arc::peak}, true);
    EXPECT_TRUE(std::ranges::is_permutation(set, first_indices(count)));
    EXPECT_TRUE(set.empty() || set[0] == 0);
  }
}

TEST(Set, ChoosesSmoothStepsAlongEachArc) {
  Random random(3);
  const auto tracks = random_tracks(400, random);
  for (const auto arc : {Arc::rise, Arc::peak, Arc::fall}) {
    const auto set = choose_set(tracks, all_of(tracks), {.count = 18}, {.mix = true, .arc = arc});
    ASSERT_EQ(std::set(set.begin(), set.end()).size(), 18);
    EXPECT_EQ(rough_steps(tracks, set), 0);
    EXPECT_EQ(mean_energy(tracks, set, 0, 3) > 0.5, arc == Arc::fall);
    EXPECT_EQ(mean_energy(tracks, set, 11, 14) > 0.5, arc != Arc::fall);
    EXPECT_EQ(mean_energy(tracks, set, 16, 18) > 0.5, arc == Arc::rise);
  }
}

TEST(Set, BridgesSeedsAndFillsADuration) {
  Random random(4);
  const auto tracks = random_tracks(400, random);
  auto candidates = all_of(tracks);
  candidates[0].cost = -2;
  candidates[1].cost = -1;
  const auto set = choose_set(tracks, candidates, {.seconds = 5400}, {.mix = true});
  EXPECT_EQ(set[0], 0);
  EXPECT_EQ(std::ranges::count(set, 1), 1);
  EXPECT_EQ(rough_steps(tracks, set), 0);
  double seconds = 0;
  for (const Index item : set) seconds += tracks[item].seconds;
  EXPECT_LE(seconds, 5400);
  EXPECT_GT(seconds, 5400 - 300);
}

TEST(Step, CountsHalfAndDoubleTimeInBothDirections) {
  const auto fits = [](double a, double b) {
    EXPECT_EQ(step_between({.bpm = a}, {.bpm = b}).tempo_fits,
              step_between({.bpm = b}, {.bpm = a}).tempo_fits);
    return step_between({.bpm = a}, {.bpm = b}).tempo_fits;
  };
  for (const double bpm : {100.0, 105.9, 94.5, 211.0, 47.5}) EXPECT_TRUE(fits(100, bpm)) << bpm;
  for (const double bpm : {106.1, 94.0, 150.0, 213.0, 400.0}) EXPECT_FALSE(fits(100, bpm)) << bpm;
}

TEST(BpmTag, IsReadAsProgramsWriteIt) {
  for (const auto* text : {"128.5", "128,5", " 128.50 BPM", "12850", "1285"}) {
    EXPECT_EQ(tagfile::parse_bpm(text), 128.5) << text;
  }
  for (const auto* text : {"", "0", "0 Bpm", "-120", "nan", "inf", "fast", "120-130", "1e2", "99999999999"}) {
    EXPECT_FALSE(tagfile::parse_bpm(text)) << text;
  }
}

}  // namespace
}  // namespace earmark::playlist
