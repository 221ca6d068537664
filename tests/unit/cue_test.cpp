#include "library/cue.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

namespace earmark::library {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

const std::string two_tracks =
    "TRACK 01 AUDIO\r\nINDEX 01 00:00:00\r\nTRACK 02 AUDIO\r\nINDEX 01 00:10:00\r\n";

std::string sheet_for(const std::string& name, const std::string& tracks = two_tracks) {
  return "FILE \"" + name + "\" WAVE\r\n" + tracks;
}

/// The divisions in a folder with these files.
std::map<std::string, Division> divisions(const Files& files) {
  const auto folder = fs::path(testing::TempDir()) / fmt::format("cue-{}", std::random_device()());
  std::vector<std::string> names;
  for (const auto& [name, content] : files) {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << content;
    if (name.find('/') == std::string::npos) names.push_back(name);
  }
  auto found = divisions_in(folder.string(), names);
  fs::remove_all(folder);
  return found;
}

std::string divided_names(const Files& files) {
  std::string names;
  for (const auto& [name, division] : divisions(files)) names += name + ";";
  return names;
}

Division division_of(const std::string& sheet) {
  return divisions({{"a.cue", sheet}, {"a.flac", ""}}).at("a.flac");
}

/// Each entry as number:start-end, or else the problem.
std::string times(const Division& division) {
  std::string text = division.problem;
  for (const auto& entry : division.entries)
    text += fmt::format("{}:{:g}-{:g} ", entry.number, entry.start, entry.end);
  return text;
}

std::string times(const std::string& tracks) { return times(division_of(sheet_for("a.flac", tracks))); }

TEST(Cue, ReadsTitlesAsRippersAndPeopleWriteThem) {
  const auto division = division_of(
      "\ufeffREM GENRE Progressive Rock\rREM COMMENT \"x\"\rPERFORMER \"The Band\"\rTITLE Live at Home\r"
      "file a.flac wave\r\ttrack 1 audio\r\t\tTITLE \"The 12\" Mix\"\r\t\tFLAGS DCP\r\t\tINDEX 1 0:00:00\r"
      "  TRACK 02 AUDIO\r    PERFORMER \"Gäst\"\r    INDEX 01 00:10:15\r    INDEX 02 00:12:00\x1a");
  EXPECT_EQ(division.album, "Live at Home");
  EXPECT_EQ(division.genre, "Progressive Rock");
  EXPECT_TRUE(division.sheet.ends_with("/a.cue"));
  ASSERT_EQ(times(division), "1:0-10.2 2:10.2-0 ");
  EXPECT_EQ(division.entries[0].title, "The 12\" Mix");
  EXPECT_EQ(division.entries[0].artist, "The Band");
  EXPECT_EQ(division.entries[1].artist, "Gäst");
}

TEST(Cue, ReadsUtf16WithOrWithoutItsMark) {
  std::string wide;
  for (const char c : sheet_for("a.flac", two_tracks + "TITLE \"Caf\xe9\"")) wide += {c, '\0'};
  EXPECT_EQ(division_of("\xff\xfe" + wide).entries.at(1).title, "Café");
  EXPECT_EQ(division_of(wide).entries.at(1).title, "Café");
}

TEST(Cue, AGapBelongsToTheTrackBeforeAndALongOneAtTheStartIsAHiddenTrack) {
  const std::string second = "TRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 00 03:00:00\nINDEX 01 108:20:00\n";
  EXPECT_EQ(times("TRACK 01 AUDIO\nINDEX 00 00:00:00\nINDEX 01 00:02:00\n" + second), "1:2-6500 2:6500-0 ");
  EXPECT_EQ(times("TRACK 01 AUDIO\nINDEX 00 00:00:00\nINDEX 01 01:00:00\n" + second),
            "3:0-60 1:60-6500 2:6500-0 ");
}

TEST(Cue, DataTracksAreLeftOut) {
  EXPECT_EQ(times("TRACK 01 MODE1/2352\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 01:00:00\n"
                  "TRACK 03 AUDIO\nINDEX 01 02:00:00\n"),
            "1:60-120 2:120-0 ");
  auto enhanced = division_of(sheet_for("a.flac", two_tracks + "TRACK 03 MODE2/2352\nINDEX 01 03:00:00\n"));
  EXPECT_EQ(times(enhanced), "1:0-10 2:10-180 ");
  check_times(enhanced, 20);
  EXPECT_EQ(times(enhanced), "1:0-10 2:10-0 ");
}

TEST(Cue, ImpossibleTimesAreAProblem) {
  for (const std::string time : {"00:60:00", "00:30:75", "-1:00:00", "00:30", "soon", ""}) {
    EXPECT_EQ(times(two_tracks + "TRACK 03 AUDIO\nINDEX 01 " + time), "track 3 has no valid time");
  }
  EXPECT_EQ(times(two_tracks + "TRACK 03 AUDIO\nINDEX 01 00:10:00"), "track 3 starts no later than track 2");
  auto division = division_of(sheet_for("a.flac"));
  check_times(division, 9);
  EXPECT_EQ(times(division), "track 2 starts at 10.0 s, but the file has 9.0 s");
}

TEST(Cue, StatesItsLimits) {
  const auto many = [](int count) {
    std::string tracks;
    for (int i = 0; i < count; ++i) tracks += fmt::format("TRACK {} AUDIO\nINDEX 01 {}:00:00\n", i + 1, i);
    return division_of(sheet_for("a.flac", tracks));
  };
  EXPECT_EQ(many(999).entries.size(), 999);
  EXPECT_EQ(many(1000).problem, "it has more than 999 tracks");
  EXPECT_TRUE(division_of(std::string(2 << 20, 'x')).problem.starts_with("it cannot be read: "));
}

TEST(Cue, EachSideIsNumberedFromOne) {
  const auto sides =
      divisions({{"LP.cue", sheet_for("A.flac") + sheet_for("B.flac",
                                                            "TRACK 03 AUDIO\nINDEX 01 00:00:00\n"
                                                            "TRACK 04 AUDIO\nINDEX 01 00:07:00\n")},
                 {"A.flac", ""},
                 {"B.flac", ""}});
  EXPECT_EQ(times(sides.at("A.flac")), "1:0-10 2:10-0 ");
  EXPECT_EQ(times(sides.at("B.flac")), "1:0-7 2:7-0 ");
}

TEST(Cue, OrdinaryFilesAreNotDivided) {
  const auto gaps_appended =
      sheet_for("1.flac", "TRACK 01 AUDIO\nINDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 00 03:00:00\n") +
      sheet_for("2.flac", "INDEX 01 00:00:00\n");
  EXPECT_EQ(divided_names({{"1.cue", gaps_appended}, {"1.flac", ""}, {"2.flac", ""}}), "");
  EXPECT_EQ(divided_names({{"gone.cue", sheet_for("gone.flac")}, {"other.flac", ""}}), "");
  EXPECT_EQ(divided_names({{"a.cue", sheet_for("CD1\\a.flac")}, {"CD1/a.flac", ""}, {"a.flac", ""}}), "");
  EXPECT_EQ(divided_names({{"._a.cue", sheet_for("a.flac")}, {"a.flac", ""}}), "");
}

TEST(Cue, FindsTheImage) {
  const auto found = [](const std::string& written, const std::string& name) {
    return divided_names({{"x.CUE", sheet_for(written)}, {name, ""}, {"Album.log", ""}, {"z.mp3", ""}}) ==
           name + ";";
  };
  EXPECT_TRUE(found("Album.wav", "Album.flac"));
  EXPECT_TRUE(found("ALBUM.FLAC", "Album.flac"));
  EXPECT_TRUE(found("C:\\Rips\\Album.wav", "Album.ape"));
  EXPECT_TRUE(found("./Album.flac", "Album.flac"));
  EXPECT_TRUE(found("CDImage.wav", "x.flac"));
  EXPECT_TRUE(found("Caf\xe9.wav", "Cafe\u0301.flac"));
  EXPECT_TRUE(found("Caf\xe9.flac", "Caf\xe9.flac"));
  EXPECT_TRUE(found("\xca\xe8\xed\xee - 45.wav", "Кино - 45.flac"));
  EXPECT_TRUE(found("???? - 45.wav", "Кино - 45.flac"));
  EXPECT_FALSE(found("Ария - 45.wav", "Кино - 45.flac"));
  EXPECT_EQ(divided_names({{"a.flac.cue", sheet_for("CDImage.wav")}, {"a.flac", ""}, {"a.mp3", ""}}),
            "a.flac;");
  EXPECT_EQ(divided_names({{"a.cue", sheet_for("a.flac")}, {"a.flac", ""}, {"a.mp3", ""}}), "a.flac;");
}

TEST(Cue, OfTwoSheetsTheBetterIsFollowed) {
  const auto followed = [](const std::string& first, const std::string& second) {
    return fs::path(divisions({{"1.cue", first}, {"2.cue", second}, {"a.flac", ""}}).at("a.flac").sheet)
        .stem();
  };
  EXPECT_EQ(followed(sheet_for("a.flac"), sheet_for("a.flac")), "1");
  EXPECT_EQ(followed(sheet_for("a.wav"), sheet_for("a.flac")), "2");
  EXPECT_EQ(followed("TITLE Caf\xe9\n" + sheet_for("a.flac"), "TITLE Café\n" + sheet_for("a.flac")), "2");
  EXPECT_EQ(followed(sheet_for("a.flac", two_tracks + two_tracks), sheet_for("a.wav")), "2");
}

}  // namespace
}  // namespace earmark::library
