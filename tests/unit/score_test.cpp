#include "features/score.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "features/chords.hpp"
#include "features/composition.hpp"
#include "features/tonality.hpp"

namespace earmark::features {
namespace {

using Notes = std::vector<midi::Note>;
using Cells = std::map<std::uint32_t, float>;

/// Chords of one to four notes, on a grid of eighths of a second.
Notes improvise(unsigned seed, int chords = 300) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<std::uint8_t>(random() % limit); };
  Notes notes;
  double start = 0;
  for (int chord = 0; chord < chords; ++chord) {
    for (int i = below(4); i >= 0; --i) {
      midi::Note note{start, start + (1 + below(6)) / 8.0, below(50), below(100)};
      note.pitch += 36;
      note.velocity += 20;
      notes.push_back(note);
    }
    start += (1 + below(3)) / 8.0;
  }
  return notes;
}

Cells cells(const Notes& notes, std::uint32_t first = 0, std::uint32_t end = score_columns) {
  const SparseRow row = score(notes);
  Cells found;
  for (std::size_t i = 0; i < row.columns.size(); ++i) {
    if (row.columns[i] >= first && row.columns[i] < end) found[row.columns[i]] = row.values[i];
  }
  return found;
}

Cells cells(const Notes& notes, Family family) {
  const auto first = static_cast<std::uint32_t>(family) * score_block;
  return cells(notes, first, first + score_block);
}

std::vector<int> listed(Pitches pitches) {
  std::vector<int> list;
  pitches.for_each([&](int pitch) { list.push_back(pitch); });
  return list;
}

TEST(Chords, PitchSetsKnowTheirEndsAndClasses) {
  for (int low = 0; low < 128; ++low) {
    for (int high = low; high < 128; ++high) {
      Pitches pitches;
      pitches.add(low);
      pitches.add(high);
      ASSERT_EQ(pitches.bottom(), low);
      ASSERT_EQ(pitches.top(), high);
      ASSERT_EQ(pitches.classes(), 1U << low % 12 | 1U << high % 12);
    }
  }
}

TEST(Chords, NearOnsetsJoinAndOnlyLongOverlapsSound) {
  const Chords chords(Notes{{0, 2, 64, 64}, {0.03, 1.05, 48, 64}, {0.06, 0.5, 50, 64}, {1, 2, 60, 64}});
  ASSERT_EQ(chords.all().size(), 3);
  EXPECT_EQ(listed(chords.all()[0].struck), (std::vector{48, 64}));
  EXPECT_EQ(listed(chords.all()[2].struck), std::vector{60});
  EXPECT_EQ(listed(chords.all()[2].sounding), (std::vector{60, 64}));
}

TEST(Chords, AClusterKeepsItsOuterNotes) {
  Notes notes;
  for (int i = 0; i < 1000; ++i) notes.push_back({0, 1, static_cast<std::uint8_t>(i % 128), 64});
  const Chords chords(notes);
  std::vector<int> kept;
  for (const auto& note : chords.all()[0].notes) kept.push_back(note.pitch);
  EXPECT_EQ(kept, (std::vector{0, 1, 2, 3, 4, 5, 122, 123, 124, 125, 126, 127}));
}

TEST(Score, RowIsAscendingAndOfUnitLength) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const SparseRow row = score(improvise(seed));
    EXPECT_EQ(std::ranges::adjacent_find(row.columns, std::greater_equal{}), row.columns.end());
    EXPECT_LT(row.columns.back(), score_columns);
    EXPECT_NEAR(std::inner_product(row.values.begin(), row.values.end(), row.values.begin(), 0.0), 1, 1e-5);
  }
  EXPECT_TRUE(score({}).columns.empty());
}

TEST(Score, TrackOrderAndDoublingMakeNoDifference) {
  const Notes notes = improvise(1);
  Notes doubled = notes;
  doubled.insert(doubled.end(), notes.begin(), notes.end());
  std::ranges::shuffle(doubled, std::mt19937(1));
  std::ranges::stable_sort(doubled, {}, &midi::Note::start);
  EXPECT_EQ(cells(doubled), cells(notes));
}

TEST(Score, VelocityReachesOnlyThePlayedColumns) {
  const Notes notes = improvise(2);
  Notes flat = notes;
  for (auto& note : flat) note.velocity = 100;
  EXPECT_EQ(cells(flat, 0, score_written_columns), cells(notes, 0, score_written_columns));
  EXPECT_NE(cells(flat), cells(notes));
}

TEST(Score, HarmonyAndMotionAreTheSameInAnyKey) {
  const Notes notes = improvise(3, 50);
  Notes higher = notes;
  for (auto& note : higher) note.pitch += 5;
  using enum Family;
  for (const auto family :
       {shape, figure, close_harmony, wide_harmony, scale, harmony_length, leaps, tune_rhythm}) {
    EXPECT_EQ(cells(higher, family), cells(notes, family)) << static_cast<int>(family);
  }
  EXPECT_NE(cells(higher, compass), cells(notes, compass));
}

TEST(Score, FurtherRepeatsAddNothing) {
  const auto played = [](int times) {
    Notes notes;
    for (int time = 0; time < times; ++time) {
      for (auto note : improvise(4, 50)) {
        note.start += 20 * time;
        note.end += 20 * time;
        notes.push_back(note);
      }
    }
    return cells(notes);
  };
  EXPECT_EQ(played(5), played(2));
}

// Stored models rest on these numbers: a change to them needs a new version of the feature set.
TEST(Score, ValuesArePinned) {
  const Cells found = cells(improvise(5));
  double sum = 0;
  for (const auto& [column, value] : found) sum += std::sin(column) * value;
  EXPECT_EQ(found.size(), 4562);
  EXPECT_NEAR(sum, 0.28341, 1e-4);
}

TEST(Composition, IsDeafToVelocityDoublingAndTrackOrder) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Notes notes = improvise(seed);
    Notes arranged = notes;
    for (auto& note : arranged) note.velocity = 100;
    arranged.insert(arranged.end(), notes.begin(), notes.end());
    std::ranges::shuffle(arranged, std::mt19937(seed));
    std::ranges::stable_sort(arranged, {}, &midi::Note::start);
    const SparseRow row = composition(notes);
    EXPECT_EQ(composition(arranged).columns, row.columns);
    EXPECT_EQ(composition(arranged).values, row.values);
    EXPECT_NEAR(std::inner_product(row.values.begin(), row.values.end(), row.values.begin(), 0.0), 1, 1e-5);
  }
  EXPECT_TRUE(composition({}).columns.empty());
}

// The built-in models rest on these numbers.
TEST(Composition, ValuesArePinned) {
  const SparseRow row = composition(improvise(5));
  double sum = 0;
  for (std::size_t i = 0; i < row.columns.size(); ++i) sum += std::sin(row.columns[i]) * row.values[i];
  EXPECT_EQ(row.columns.size(), 5737);
  EXPECT_NEAR(sum, -0.83778, 1e-4);
}

TEST(Tonality, ACadenceTellsItsKey) {
  for (std::uint8_t tonic = 0; tonic < 12; ++tonic) {
    for (const bool minor : {false, true}) {
      const int third = minor ? 3 : 4;
      Notes notes;
      for (const int degree : {0, third, 7, 5, 5 + third, 12, 7, 11, 14, 0, third, 7}) {
        const auto beat = static_cast<double>(notes.size());
        notes.push_back({beat, beat + 1, static_cast<std::uint8_t>(60 + tonic + degree), 64});
      }
      EXPECT_EQ(tonality_of(Chords(notes).all()), (Tonality{.tonic = tonic, .minor = minor}));
    }
  }
}

}  // namespace
}  // namespace earmark::features
