#include "features/melody.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

namespace earmark::features {
namespace {

using Shares = std::map<std::string, float>;

std::vector<midi::Note> tune(std::initializer_list<std::uint8_t> pitches) {
  std::vector<midi::Note> notes;
  for (const auto pitch : pitches) {
    const auto start = static_cast<double>(notes.size());
    notes.push_back({start, start + 1, pitch, 64});
  }
  return notes;
}

Shares shares(const std::vector<midi::Note>& notes, int depth) {
  const SparseRow row = melody(notes);
  Shares found;
  for (std::size_t i = 0; i < row.columns.size(); ++i) {
    const auto column = row.columns[i];
    if (column >= melody_offset(depth) && column < melody_offset(depth + 1))
      found[melody_column_name(column)] = row.values[i];
  }
  return found;
}

TEST(Melody, EachDepthIsADistributionOfIntervalsMod12) {
  const auto notes = tune({60, 62, 76, 74, 74});
  EXPECT_EQ(shares(notes, 1),
            (Shares{{"intervals_2", 0.5F}, {"intervals_10", 0.25F}, {"intervals_0", 0.25F}}));
  EXPECT_EQ(shares(notes, 3), (Shares{{"intervals_2_2_10", 0.5F}, {"intervals_2_10_0", 0.5F}}));
  EXPECT_EQ(shares(notes, 4), (Shares{{"intervals_2_2_10_0", 1.0F}}));
}

TEST(Melody, OnlyTheUppermostNotesCount) {
  const std::vector<midi::Note> notes{
      {0, 2, 48, 64}, {0.02, 2, 72, 64}, {1, 2, 55, 64}, {2, 3, 71, 64}, {2, 3, 50, 64}};
  EXPECT_EQ(shares(notes, 1), (Shares{{"intervals_11", 1.0F}}));
}

TEST(Melody, DepthsBeyondAShortTuneAreEmpty) {
  EXPECT_TRUE(melody({}).columns.empty());
  EXPECT_EQ(melody(tune({127, 0})).columns, std::vector<std::uint32_t>{5});
}

TEST(Melody, EveryColumnHasItsOwnName) {
  std::set<std::string> names;
  for (std::uint32_t column = 0; column < melody_columns; ++column) names.insert(melody_column_name(column));
  EXPECT_EQ(names.size(), 12 + 144 + 1728 + 20736);
  EXPECT_EQ(melody_column_name(melody_columns - 1), "intervals_11_11_11_11");
}

}  // namespace
}  // namespace earmark::features
