#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "tagging/change.hpp"
#include "tagging/draft.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using namespace tagfile;

Source file_of(std::string_view bytes) { return Source::in_memory(std::string(bytes)); }

/// The file after the edit.
std::string applied(const Source& file, const Edit& edit) {
  const Source spliced(file, edit.splices());
  return spliced.read(0, spliced.size());
}

struct RoundTrip {
  std::string tagged, undone;
};

RoundTrip round_trip(std::string_view bytes, const Values& genres) {
  const auto file = file_of(bytes);
  const auto tags = read(file);
  FileChange change{
      .fields = {{"GENRE", tags.values("GENRE"), genres}, {"MOOD", tags.values("MOOD"), {"Happy"}}}};
  change.suggested = {{"GENRE", genres}, {"MOOD", {"Happy"}}};
  FileChange result;
  const auto edit = edit_for(change, file, tags).value();
  const auto tagged = applied(file, edit);
  const auto again = file_of(tagged);
  const auto now = read(again);
  return {tagged, applied(again, Edit(again, reversed(edit.changes(), now, result), &edit.former()))};
}

std::string mpeg_frames() {
  const auto frame = "\xff\xfb\x90\x00"s + std::string(413, 'a');
  return frame + frame + frame + frame;
}

std::string frame(std::string_view id, const std::string& body, int size_bits = 8) {
  return std::string(id) + big_endian_bytes(std::ssize(body), 4, size_bits) + "\0\0"s + body;
}

std::string mp3(char version, const std::string& frames, char flags = 0) {
  return "ID3"s + version + '\0' + flags + big_endian_bytes(std::ssize(frames), 4, 7) + frames +
         mpeg_frames();
}

Values genres_in(const std::string& text) {
  return read(file_of(mp3(3, frame("TCON", '\0' + text)))).values("GENRE");
}

/// Bit by bit, as the Ogg specification gives it.
Offset ogg_checksum(std::string page) {
  std::uint32_t sum = 0;
  for (const unsigned char byte : page.replace(22, 4, 4, '\0')) {
    sum ^= std::uint32_t{byte} << 24;
    for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ (sum >> 31 != 0 ? 0x04c11db7 : 0);
  }
  return sum;
}

/// An Opus file whose pages hold up to `segments` segments.
std::string opus(Offset comment_length, Offset segments) {
  const auto comment = "NOTE=" + std::string(comment_length, 'x');
  const Values packets{"OpusHead" + std::string(11, '\1'),
                       "OpusTags" + little_endian_bytes(0, 4) + little_endian_bytes(1, 4) +
                           little_endian_bytes(std::ssize(comment), 4) + comment,
                       "first audio", "second audio"};
  std::string file;
  for (Offset number = 0; const auto& packet : packets) {
    const auto lacing = std::string(packet.size() / 255, '\xff') + static_cast<char>(packet.size() % 255);
    for (Offset at = 0; at < std::ssize(lacing); at += segments, ++number) {
      const auto mine = lacing.substr(at, segments);
      const char flags = number == 0 ? 2 : at > 0 ? 1 : 0;
      auto page = "OggS\0"s + flags + std::string(8, mine.back() == '\xff' ? '\xff' : '\0') + "same" +
                  little_endian_bytes(number, 8) + static_cast<char>(mine.size()) + mine +
                  packet.substr(255 * at, 255 * segments);
      file += page.replace(22, 4, little_endian_bytes(ogg_checksum(page), 4));
    }
  }
  return file;
}

/// Checks each page's number and checksum.
int sound_pages(std::string_view file) {
  int count = 0;
  for (; !file.empty(); ++count) {
    const auto segments = big_endian(file, 26, 1);
    auto length = 27 + segments;
    for (const unsigned char segment : file.substr(27, segments)) length += segment;
    EXPECT_EQ(little_endian(file, 18, 4), count);
    EXPECT_EQ(little_endian(file, 22, 4), ogg_checksum(std::string(file.substr(0, length))));
    file.remove_prefix(length);
  }
  return count;
}

}  // namespace

TEST(Tags, GenreNumbersBecomeNames) {
  EXPECT_EQ(genres_in("(17)"), Values{"Rock"});
  EXPECT_EQ(genres_in("17"), Values{"Rock"});
  EXPECT_EQ(genres_in("(17)Rock"), Values{"Rock"});
  EXPECT_EQ(genres_in("(51)(39)"), (Values{"Techno-Industrial", "Noise"}));
  EXPECT_EQ(genres_in("(255)"), Values{});
  EXPECT_EQ(genres_in("212"), Values{"212"});
  EXPECT_EQ(genres_in("1980"), Values{"1980"});
}

TEST(Tags, OnlySemicolonsPartValues) {
  EXPECT_EQ(genres_in("Folk, World, & Country;\xa0Hip-Hop/Rap ;;"),
            (Values{"Folk, World, & Country", "Hip-Hop/Rap"}));
}

TEST(Tags, EarmarksOwnValuesAreNotTruth) {
  const auto tags =
      read(file_of(round_trip(mp3(3, frame("TCON", "\0Baroque"s)), {"Baroque", "Jazz"}).tagged));
  EXPECT_EQ(tags.values("GENRE"), (Values{"Baroque", "Jazz"}));
  EXPECT_EQ(tags.given_values("GENRE"), Values{"Baroque"});
  EXPECT_EQ(tags.given_values("MOOD"), Values{});
}

TEST(Tags, MpegFramesInsideAnotherFormatAreNoMp3) {
  EXPECT_EQ(container_of(file_of("half a frame" + mpeg_frames())), Container::mpeg);
  EXPECT_EQ(container_of(file_of("\x1a\x45\xdf\xa3" + mpeg_frames())), Container::unknown);
  EXPECT_EQ(container_of(file_of("\xff\xfb\x90\x00"s + std::string(5000, 'a'))), Container::unknown);
}

TEST(Tags, FramesThatTagLibDropsAreKept) {
  const auto rare = frame("RVAD", "\3\x10\0\1\0\1"s) + frame("TRDA", "\0May"s) + frame("TSIZ", "\0001668"s) +
                    frame("TSST", "\0Live"s) + frame("XYZ1", "private");
  const auto original = mp3(3, rare + frame("TCON", "\0(17)"s));
  const auto [tagged, undone] = round_trip(original, {"Jazz"});
  EXPECT_TRUE(tagged.starts_with("ID3\3"));
  EXPECT_NE(tagged.find(rare), std::string::npos);
  EXPECT_EQ(undone, original);
}

TEST(Tags, OddId3TagsComeBackByteForByte) {
  const auto picture = "\0image/jpeg\0\3\0"s + std::string(300, 'p');
  const Values originals{
      mp3(2, "TT2\0\0\5\0Song"s + "TCO\0\0\5\0(17)"s),
      mp3(3, "PRIV\0\0\0\4\0\0o\0\xff\0\xe0"s + frame("TIT2", "\0Song"s), '\x80'),  // unsynchronised
      mp3(4, frame("APIC", picture, 8) + frame("TIT2", "\0Song"s)),                 // sizes as in v2.3
      mp3(4, frame("TIT2", "\0Song"s) + std::string(30, '\0')),
      mp3(4, frame("TIT2", "\0Song"s) + "?junk" + std::string(300, '\0')),
  };
  for (const auto& original : originals) {
    const auto [tagged, undone] = round_trip(original, {"Jazz", "Ēlektro"});
    EXPECT_EQ(tagged.substr(0, 6), original.substr(0, 6));
    EXPECT_EQ(read(file_of(tagged)).values("TITLE"), Values{"Song"});
    EXPECT_EQ(undone, original);
  }
}

TEST(Tags, UndoingAWriteOfVersion01SparesWhatThatVersionLeftAlone) {
  // It put a grouping in TIT1, and knew neither GRP1 nor a second tag.
  const auto own = frame("GRP1", "\0Mine"s);
  const auto written = frame("TIT1", "\0New"s) + frame("TXXX", "\0EARMARK_GROUPING\0New"s);
  const auto second = "ID3\3\0\0"s + big_endian_bytes(std::ssize(own), 4, 7) + own;
  const auto with_frames = [&](const std::string& frames) {
    return mp3(3, frames).insert(10 + frames.size(), second);
  };
  const auto file = file_of(with_frames(written + own));
  ASSERT_EQ(read(file).values("GROUPING"), Values{"New"});
  const Former former{.tags = {{.kind = "id3v2.3"}}, .growth = std::ssize(written)};
  const Edit edit(file, {{"GROUPING", {"New"}, {"Mine"}}, {"EARMARK_GROUPING", {"New"}, {}}}, &former);
  EXPECT_EQ(applied(file, edit), with_frames(own));
}

TEST(Tags, OggPagesStaySoundWhereverTheCommentsEnd) {
  int grown = 0;
  for (const Offset segments : {16, 255}) {
    for (const Offset pages : {1, 2}) {
      for (Offset length = 255 * segments * pages - 160; length < 255 * segments * pages; length += 7) {
        const auto original = opus(length, segments);
        const auto [tagged, undone] = round_trip(original, {"Jazz"});
        grown += sound_pages(tagged) - sound_pages(original);
        EXPECT_TRUE(undone == original) << length;
      }
    }
  }
  EXPECT_GT(grown, 0);
}

TEST(Tags, VerificationCatchesAnyAlteredByteOfAudioOrTags) {
  const auto file = file_of(mp3(3, frame("RVAD", "\3\x10\0\1\0\1"s) + frame("TIT2", "\0Song"s)));
  const Edit edit(file, {{"GENRE", {}, {"Jazz"}}});
  const auto good = applied(file, edit);
  EXPECT_EQ(edit.verify(file_of(good)).values("GENRE"), Values{"Jazz"});
  for (std::size_t at = 0; at < good.size(); at += at < 100 ? 1 : 97) {
    auto bad = good;
    bad[at] ^= 1;
    EXPECT_THROW(edit.verify(file_of(bad)), Error) << at;
  }
}

TEST(Tags, AFileThatChangesMeanwhileIsNotReplaced) {
  const auto path = fs::path(testing::TempDir()) / ("meanwhile-" + std::to_string(getpid()));
  write_file(path, "old");
  const Draft draft(path.native() + ".tmp", Source(path), {{{0, 3}, "ours"}}, false);
  write_file(path, "theirs");
  EXPECT_THROW(draft.replace(path), Error);
  EXPECT_EQ(read_file(path, 100), "theirs");
  fs::remove(path);
}

TEST(Tags, DamagedFilesAreTaggedOrRefused) {
  const fs::path folder = SHARED_DIR "/data/formats/audio/mediafile";
  if (!fs::exists(folder)) GTEST_SKIP() << "needs " << folder;
  std::mt19937 random(1);
  int tagged = 0, refused = 0;
  for (const auto* kind : {"mp3", "flac", "ogg", "opus", "m4a", "wav", "aiff", "wv", "wma"}) {
    const auto original = read_file(folder / ("full."s + kind), 1 << 20);
    for (int trial = 0; trial < 100; ++trial) {
      auto bytes = original;
      for (int i = 0; i < 8; ++i) {
        const auto at = random() % 3000;
        bytes[i % 2 == 0 ? at : bytes.size() - 1 - at] = static_cast<char>(random() % 2 == 0 ? random() : 0);
      }
      try {
        EXPECT_EQ(read(file_of(round_trip(bytes, {"Jazz"}).undone)).values("GENRE"),
                  read(file_of(bytes)).values("GENRE"));
        ++tagged;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(tagged, refused);
  EXPECT_GT(refused, 0);
}

}  // namespace earmark::tagging
