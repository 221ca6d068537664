#include "earmark/key.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace earmark {
namespace {

std::vector<Key> all_keys() {
  std::vector<Key> keys;
  for (int i = 0; i < 24; ++i) keys.push_back({.tonic = i % 12, .minor = i >= 12});
  return keys;
}

TEST(Key, EveryNameReadsBack) {
  for (const auto key : all_keys()) {
    for (const auto style : {KeyStyle::standard, KeyStyle::camelot, KeyStyle::open}) {
      EXPECT_EQ(Key::parse(key.name(style)), key) << key.name(style);
    }
  }
}

TEST(Key, ReadsWhatOtherProgramsWrite) {
  for (const char* text : {"F#m", "Gbm", "f♯ minor", "G-flat min", " 11a ", "4m", "11A - F#m", "F#m (11A)"}) {
    EXPECT_EQ(Key::parse(text), (Key{.tonic = 6, .minor = true})) << text;
  }
  for (const char* text : {"F# (minor)", "F#, minor", "F#m - 11A", "F# minor 11A", "F#m +50", "Gbm -12"}) {
    EXPECT_EQ(Key::parse(text), (Key{.tonic = 6, .minor = true})) << text;
  }
  EXPECT_EQ(Key::parse("Bb"), (Key{.tonic = 10}));
  EXPECT_EQ(Key::parse("08B"), Key());
  for (const char* text : {"", "o", "13A", "H", "A song", "0", "0A", "00B", "A1", "B 52"})
    EXPECT_FALSE(Key::parse(text)) << text;
}

TEST(Key, NeighboursAreAFifthApartOrRelative) {
  for (const auto a : all_keys()) {
    for (const auto b : all_keys()) {
      const int rise = (b.tonic - a.tonic + 12) % 12;
      const bool is_near = rise == 0 || rise == 5 || rise == 7;
      const bool is_relative = rise == (a.minor ? 3 : 9);
      EXPECT_EQ(a.is_neighbour(b), a.minor == b.minor ? is_near : is_relative) << a.name() << " " << b.name();
    }
  }
}

}  // namespace
}  // namespace earmark
