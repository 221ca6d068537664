#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <regex>

#include "midi/parse.hpp"
#include "os/files.hpp"

namespace earmark::midi {
namespace {

using testing::IsSubstring;
using Texts = std::vector<std::string>;

std::string unhex(std::string hex) {
  std::erase(hex, ' ');
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return bytes;
}

std::string chunk(const std::string& name, const std::string& body) {
  return name + unhex(fmt::format("{:08x}", body.size())) + body;
}

std::string header(std::size_t tracks, int division = 96, int type = 1) {
  return chunk("MThd", unhex(fmt::format("{:04x}{:04x}{:04x}", type, tracks, division)));
}

std::string track(const std::string& hex) { return chunk("MTrk", unhex(hex + "00ff2f00")); }

std::string file(const Texts& tracks, int division = 96, int type = 1) {
  std::string bytes = header(tracks.size(), division, type);
  for (const auto& hex : tracks) bytes += track(hex);
  return bytes;
}

/// Each note as "pitch start-end", then any warning.
Texts heard(const std::string& bytes) {
  const Piece piece = parse(bytes);
  Texts texts;
  for (const Note& note : piece.notes)
    texts.push_back(fmt::format("{} {:.6g}-{:.6g}", note.pitch, note.start, note.end));
  if (!piece.warning.empty()) texts.push_back(piece.warning);
  return texts;
}

std::string refusal(const std::string& bytes) {
  try {
    parse(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

const std::string c4 = "00903c40 60803c00";
const std::string e4 = "00904040 60804000";
const Texts one_note{"60 0-0.5"};
const Texts two_notes{"60 0-0.5", "64 0-0.5"};

TEST(Midi, RunningStatusOutlivesSystemEvents) {
  EXPECT_EQ(heard(file({"00903c40 00ff010141 603c00"})), one_note);
  EXPECT_EQ(heard(file({"00903c40 00f0027ef7 603c00"})), one_note);
}

TEST(Midi, VelocityZeroEndsANote) { EXPECT_EQ(heard(file({"00903c40 60903c00 60b00700"})), one_note); }

TEST(Midi, OverlappingNotesEndOldestFirst) {
  EXPECT_EQ(heard(file({"00903c40 30903c40 30803c00 30803c00"})), (Texts{"60 0-0.5", "60 0.25-0.75"}));
}

TEST(Midi, StrayNoteOffIsIgnored) {
  EXPECT_EQ(heard(file({c4 + "00803c00"})), one_note);
  EXPECT_EQ(heard(file({"00903c40 30813c00 30803c00"})), one_note);
}

TEST(Midi, UnendedNoteLastsUntilAllNotesOffOrItsTrackEnds) {
  EXPECT_EQ(heard(file({"00903c40 60b07b00 60b00700"})), one_note);
  EXPECT_EQ(heard(file({"00903c40 60b00700", "30904040 60804000"})), (Texts{"60 0-0.5", "64 0.25-0.75"}));
}

TEST(Midi, DoubledNoteOnEndsWithItsKeyAndDelaysNoOtherNote) {
  EXPECT_EQ(heard(file({"00903c40" + c4 + c4 + "60b00700"})), (Texts{"60 0-0.5", "60 0-0.5", "60 0.5-1"}));
  // Notes that overlap, and each have a note-off, stay as they are.
  EXPECT_EQ(heard(file({"00903c40" + c4 + "00903c40 30903c40 30803c00 30803c00 00b07b00"})),
            (Texts{"60 0-0.5", "60 0-0.5", "60 0.5-1", "60 0.75-1.25"}));
}

TEST(Midi, AnotherTrackMayEndANote) {
  EXPECT_EQ(heard(file({"00903c40", "60803c00"})), one_note);
  EXPECT_EQ(heard(file({"60b07b00", "00903c40 8300b00700"})), one_note);
}

const std::string gm_on = "00f005 7e7f0901 f7";
const std::string gs_reset = "00f00a 41104212 40007f 00 41f7";
const std::string xg_on = "00f008 43104c 00007e 00 f7";
const std::string c4_on_10 = "00993c40 60893c00";

TEST(Midi, Channel10MayPlayPitches) {
  for (const auto& setting : Texts{xg_on + "00b90000 00c900", xg_on + "00f008 43104c 080907 00 f7",
                                   gs_reset + "00f00a 41104212 401015 00 1bf7"}) {
    EXPECT_EQ(heard(file({setting + c4_on_10})), one_note) << setting;
    EXPECT_EQ(heard(file({c4_on_10, setting})), one_note) << setting;
    for (const auto& reset : {gm_on, gs_reset, xg_on}) {
      EXPECT_EQ(heard(file({setting + reset + c4_on_10})), Texts{}) << setting << reset;
    }
  }
  EXPECT_EQ(heard(file({gs_reset + "00b90000 00c900" + c4_on_10})), Texts{});  // only XG reads a bank so
}

TEST(Midi, DrumSettingsHoldFromTheirTimeInEveryTrack) {
  const auto settings = xg_on + "60b0007f 60b00000";
  EXPECT_EQ(heard(file({settings, c4 + c4 + c4})), (Texts{"60 0-0.5", "60 1-1.5"}));
  EXPECT_EQ(heard(file({c4 + c4 + c4, settings})), (Texts{"60 0-0.5", "60 1-1.5"}));
}

TEST(Midi, TextThatIsShorterThanItsLengthCostsNoNote) {
  for (const auto* length : {"03", "04", "05"}) {
    const auto text = "00ff01" + std::string(length) + "4142";
    EXPECT_EQ(heard(file({text + "00b05b5c 00c000" + c4})), one_note) << length;
  }
}

TEST(Midi, NotesAfterAnEarlyEndOfTrackAreHeard) {
  EXPECT_EQ(heard(file({"00b0077f 00ff2f00" + c4})), one_note);
  EXPECT_EQ(heard(header(1) + chunk("MTrk", unhex(c4 + "00ff2f00") + std::string(99, '\x40'))), one_note);
}

TEST(Midi, DrumsAreCountedAndLeftOut) {
  for (const auto& drums :
       Texts{"00992440 60892400", "00b00078" + c4, xg_on + "00b0007f" + c4,
             "00f00a 41104212 401115 02 18f7" + c4, xg_on + "00f008 43104c 080007 02 f7" + c4}) {
    const Piece piece = parse(file({drums}));
    EXPECT_TRUE(piece.notes.empty()) << drums;
    EXPECT_EQ(piece.drum_hits, 1) << drums;
  }
  EXPECT_EQ(heard(file({"00b0007f" + c4})), one_note);  // without XG, bank 127 holds pitched sounds
  EXPECT_EQ(heard(file({"00b90079 00993c40 60893c00"})), one_note);
}

TEST(Midi, TempoOnAnyTrackRulesAll) {
  EXPECT_EQ(heard(file({c4, "00ff51030f4240"})), Texts{"60 0-1"});
  EXPECT_EQ(heard(file({c4, "30ff51030f4240"})), Texts{"60 0-0.75"});
  EXPECT_EQ(heard(file({c4, "00ff5103000000 00ff51010f"})), one_note);
}

TEST(Midi, Type2TracksFollowEachOtherAtTheirOwnTempo) {
  const auto bytes = file({"00ff51030f4240" + c4, e4}, 96, 2);
  EXPECT_EQ(heard(bytes), (Texts{"60 0-1", "64 1-1.5"}));
  EXPECT_DOUBLE_EQ(parse(bytes).seconds, 1.5);
}

TEST(Midi, SmpteTimingIgnoresTempo) {
  EXPECT_EQ(heard(file({"00ff51030f4240" + c4}, 0xe728)), Texts{"60 0-0.096"});  // 25 frames of 40 ticks
  EXPECT_EQ(heard(file({c4}, 0xe304)), Texts{"60 0-0.8008"});                    // 29.97 frames of 4
}

TEST(Midi, HighResolutionIsRead) {
  EXPECT_EQ(heard(file({"00903c40 87808000803c00"}, 0x7fff)), Texts{"60 0-224.007"});
}

TEST(Midi, ValueAbove127IsClamped) {
  EXPECT_EQ(heard(file({"00b007ff" + c4})), (Texts{"60 0-0.5", "MIDI track 1 has a value above 127"}));
  EXPECT_EQ(parse(file({"0090ffff"})).notes, (std::vector<Note>{{0, 0, 127, 127}}));
}

TEST(Midi, FaultKeepsEarlierNotesAndOtherTracks) {
  const auto bytes = file({c4 + "ffffffffffffff7f903c40", e4});
  EXPECT_EQ(heard(bytes),
            (Texts{"60 0-0.5", "64 0-0.5", "MIDI track 1 has a number longer than four bytes"}));
  EXPECT_DOUBLE_EQ(parse(bytes).seconds, 0.5);
}

TEST(Midi, EveryCutIsReported) {
  const auto whole = file({c4, e4 + c4});
  const std::size_t first_note_read = header(2).size() + 12;
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    if (size < first_note_read) {
      EXPECT_NE(refusal(whole.substr(0, size)), "accepted") << size;
    } else {
      EXPECT_NE(parse(whole.substr(0, size)).warning, "") << size;
    }
  }
}

TEST(Midi, WrappingsAndJunkArePassedOver) {
  const auto plain = file({c4, e4});
  const auto riff = "RIFF" + unhex("4e000000") + "RMIDdata" + unhex("36000000");
  EXPECT_EQ(heard(riff + plain + "LIST" + unhex("04000000") + "INFO"), two_notes);
  EXPECT_EQ(heard("an MThd follows" + std::string(128, '\0') + plain + std::string(99, '\x1a')), two_notes);
  EXPECT_EQ(heard(header(2) + track(c4) + chunk("XFIH", track(c4)) + track(e4)), two_notes);
  for (const auto& padding : Texts{std::string(1, '\0'), "\r\n", " ", "some words"}) {
    EXPECT_EQ(heard(header(2) + track(c4) + padding + track(e4)), two_notes) << padding;
  }
  EXPECT_EQ(heard(chunk("MThd", unhex("0001 0001 0060 0000")) + track(c4)), one_note);
}

TEST(Midi, WrongLengthsAndCountsAreForgiven) {
  for (const auto* length : {"00000000", "00000005", "00000010", "ffffffff"}) {
    EXPECT_EQ(heard(header(2) + "MTrk" + unhex(length + c4 + "00ff2f00") + track(e4)), two_notes) << length;
  }
  EXPECT_EQ(heard(header(1) + track(c4) + track(e4)), two_notes);
  EXPECT_EQ(heard(header(2) + chunk("MTrk", unhex(c4)) + track(e4)), two_notes);
}

TEST(Midi, JoinedFilesAreReported) {
  EXPECT_EQ(heard(file({c4}) + file({e4})),
            (Texts{"60 0-0.5", "a second MIDI file follows the first and was not read"}));
}

TEST(Midi, RefusalsGiveTheCause) {
  EXPECT_PRED_FORMAT2(IsSubstring, "empty", refusal(""));
  EXPECT_PRED_FORMAT2(IsSubstring, "not a MIDI file", refusal("<html>"));
  EXPECT_PRED_FORMAT2(IsSubstring, "division of zero", refusal(file({c4}, 0)));
  EXPECT_PRED_FORMAT2(IsSubstring, "belongs to no event", refusal(file({"003c40"})));
  EXPECT_PRED_FORMAT2(IsSubstring, "16 MiB", refusal(file({c4}) + std::string(size_limit, '\0')));
}

TEST(Midi, DamagedBytesGiveSoundNotesOrAnError) {
  const auto whole = file({"00ff51030f4240 00f0027ef7" + c4 + e4, e4 + "00b07b00" + c4 + "00992440"});
  std::mt19937 random(1);
  int readable = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    auto bytes = whole;
    for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    if (refusal(bytes) != "accepted") continue;
    ++readable;
    const Piece piece = parse(bytes);
    ASSERT_TRUE(std::ranges::is_sorted(piece.notes, {}, &Note::start));
    for (const Note& note : piece.notes) {
      ASSERT_TRUE(0 <= note.start && note.start <= note.end && note.end <= piece.seconds && note.pitch < 128);
    }
  }
  EXPECT_GT(readable, 2500);
}

TEST(Midi, TestFilesHoldTheNotesThatTheirManifestGives) {
  const std::filesystem::path folder = SHARED_DIR "/data/formats/midi";
  std::ifstream manifest(folder / "manifest.csv");
  if (!manifest) GTEST_SKIP() << "needs " << folder;
  const std::regex row(R"(^([^,]+),(?:"[^"]*"|[^,]*),(\d*),)");
  int counted = 0;
  for (std::string line; std::getline(manifest, line);) {
    std::smatch cells;
    if (!std::regex_search(line, cells, row)) continue;
    const std::string name = cells[1];
    const auto bytes = read_file(folder / name, size_limit);
    const bool is_midi = bytes.starts_with("MThd");
    ASSERT_EQ(refusal(bytes) == "accepted", is_midi) << name;
    if (cells.length(2) == 0) continue;
    const Piece piece = parse(bytes);
    EXPECT_EQ(piece.notes.size() + piece.drum_hits, std::stoul(cells[2])) << name;
    ++counted;
  }
  EXPECT_GE(counted, 40);
}

}  // namespace
}  // namespace earmark::midi
