#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "tagfile/recording.hpp"

namespace earmark::tagfile {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

RecordingId id_of(const std::string& bytes) {
  const auto path = fs::path(testing::TempDir()) / fmt::format("recording-{}", std::random_device()());
  std::ofstream(path) << bytes;
  const Source file(path);
  fs::remove(path);
  return recording_of(file);
}

std::string noise(std::size_t length, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::string bytes(length, '\0');
  for (auto& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

std::string le(std::size_t number, int width) {
  return little_endian_bytes(static_cast<Offset>(number), width);
}
std::string be(std::size_t number, int width) { return big_endian_bytes(static_cast<Offset>(number), width); }

std::string id3v2(const std::string& body) {
  return "ID3\3\0\0"s + big_endian_bytes(std::ssize(body), 4, 7) + body;
}

// Each of these wraps `audio`, and puts `tag` where the container keeps its tags.

std::string mp3(const std::string& audio, const std::string& tag) {
  constexpr std::size_t frame_body = 413;
  auto bytes =
      tag.empty() ? "" : id3v2(tag) + "\xff\xfb\x90\0"s + std::string(32, '\0') + "Xing" + noise(377);
  for (std::size_t at = 0; at < audio.size(); at += frame_body)
    bytes += "\xff\xfb\x90\0"s + audio.substr(at, frame_body);
  return bytes;
}

std::string flac(const std::string& audio, const std::string& tag) {
  return "fLaC\0"s + be(34, 3) + noise(34) + "\x84" + be(tag.size(), 3) + tag + audio;
}

std::string wav(const std::string& audio, const std::string& tag) {
  const auto chunk = [](const std::string& name, const std::string& body) {
    return name + le(body.size(), 4) + body + std::string(body.size() % 2, '\0');
  };
  return chunk("RIFF", "WAVE" + chunk("fmt ", noise(16)) + chunk("LIST", tag) + chunk("data", audio) +
                           chunk("id3 ", tag));
}

std::string aiff(const std::string& audio, const std::string& tag) {
  const auto chunk = [](const std::string& name, const std::string& body) {
    return name + be(body.size(), 4) + body + std::string(body.size() % 2, '\0');
  };
  return chunk("FORM",
               "AIFF" + chunk("ID3 ", tag) + chunk("COMM", noise(18)) + chunk("SSND", be(0, 8) + audio));
}

std::string mp4(const std::string& audio, const std::string& tag) {
  const auto atom = [](const std::string& name, const std::string& body) {
    return be(8 + body.size(), 4) + name + body;
  };
  return atom("ftyp", "M4A ") + atom("moov", atom("trak", "") + atom("udta", tag)) + atom("mdat", audio);
}

std::string dsf(const std::string& audio, const std::string& tag) {
  const auto chunk = [](const std::string& name, const std::string& body) {
    return name + le(12 + body.size(), 8) + body;
  };
  return chunk("DSD ", le(audio.size() + tag.size(), 16)) + chunk("fmt ", noise(40)) + chunk("data", audio) +
         id3v2(tag);
}

std::string dsdiff(const std::string& audio, const std::string& tag) {
  const auto chunk = [](const std::string& name, const std::string& body) {
    return name + be(body.size(), 8) + body + std::string(body.size() % 2, '\0');
  };
  const auto properties = chunk("PROP", "SND " + chunk("FS  ", be(2822400, 4)) + chunk("CHNL", be(2, 2)));
  return chunk("FRM8", "DSD " + properties + chunk("DIIN", tag) + chunk("DSD ", audio) + chunk("ID3 ", tag));
}

std::string asf(const std::string& audio, const std::string& tag) {
  const auto object = [](const std::string& id, const std::string& body) {
    return id + noise(12) + le(24 + body.size(), 8) + body;
  };
  return object("\x30\x26\xb2\x75", tag) + object("\x36\x26\xb2\x75", noise(26, tag.size()) + audio);
}

std::string matroska(const std::string& audio, const std::string& tag) {
  const auto element = [](const std::string& id, const std::string& body) {
    return id + '\1' + be(body.size(), 7) + body;
  };
  return element("\x1a\x45\xdf\xa3", "") +
         element("\x18\x53\x80\x67", element("\x12\x54\xc3\x67", tag) + element("\x1f\x43\xb6\x75", audio));
}

std::string ape_tag(const std::string& items) {
  const auto edge = "APETAGEX" + le(2000, 4) + le(items.size() + 32, 4) + le(0, 16);
  return edge + items + edge;
}

std::string monkeys_audio(const std::string& audio, const std::string& tag) {
  return "MAC " + audio + (tag.empty() ? "" : ape_tag(tag));
}

/// The tag also decides how many packets a page holds.
std::string ogg(const std::string& audio, const std::string& tag) {
  constexpr std::size_t packet = 200;
  std::string bytes;
  std::size_t number = 0;
  const auto add_page = [&](std::size_t granule, const std::string& body) {
    std::string lacing;
    for (std::size_t at = 0; at < body.size(); at += packet)
      lacing += static_cast<char>(std::min(packet, body.size() - at));
    bytes += "OggS\0"s + (number == 0 ? '\2' : '\0') + le(granule, 8) + "1234";
    bytes += le(number++, 4) + "crc." + static_cast<char>(lacing.size()) + lacing + body;
  };
  add_page(0, "OpusHead");
  const auto page = packet * (1 + (20 + tag.size()) % 255);
  for (std::size_t at = 0; at <= tag.size(); at += page) add_page(0, tag.substr(at, page));
  for (std::size_t at = 0; at < audio.size(); at += page) add_page(at + 1, audio.substr(at, page));
  return bytes;
}

struct Format {
  const char* name;
  std::string (*file)(const std::string& audio, const std::string& tag);
  std::uint64_t stored;  ///< the id of `music` in it
};

const auto music = noise(300'000);

const Format formats[] = {
    {"mp3", mp3, 0x12c719f55d770387},           {"flac", flac, 0x9d0baf5507599c43},
    {"wav", wav, 0xa06d397fafc348f8},           {"aiff", aiff, 0x56935c3119082ab0},
    {"mp4", mp4, 0x8356aa016a7fb4f7},           {"dsf", dsf, 0x1b45c2a228377380},
    {"dsdiff", dsdiff, 0xa3b0b00f052ac22d},     {"asf", asf, 0x8356aa016a7fb4f7},
    {"matroska", matroska, 0x8356aa016a7fb4f7}, {"ape", monkeys_audio, 0xb3294495507d336c},
    {"ogg", ogg, 0xc6591580c86df5ef},
};

/// A change to these numbers cuts every stored library, journal and plan off from its recordings.
TEST(RecordingId, StoredValuesNeverChange) {
  for (const auto& format : formats) {
    const auto id = static_cast<std::uint64_t>(id_of(format.file(music, "")));
    EXPECT_EQ(id, format.stored) << fmt::format("{} is now {:#x}", format.name, id);
  }
}

TEST(RecordingId, TagsMakeNoDifference) {
  const auto id3v1 = "TAG" + std::string(125, 'x');
  const auto lyrics = "LYRICSBEGINla la000016LYRICS200"s;
  const auto id3v2_behind = "ID3\4\0\x10\0\0\0\1x3DI\4\0\x10\0\0\0\1"s;
  for (const auto& format : formats) {
    for (const auto& audio : {music, std::string(100'000, '\0'), noise(5000)}) {
      const auto plain = format.file(audio, "");
      const auto id = id_of(plain);
      for (const std::size_t length : {1, 234, 235, 70'001}) {
        EXPECT_EQ(id_of(format.file(audio, noise(length, 2))), id) << format.name << " " << length;
      }
      for (const auto& behind : {id3v1, ape_tag("x") + lyrics + id3v1, "LYRICSBEGINlaLYRICSEND" + id3v1,
                                 id3v1 + ape_tag(noise(9000)), id3v2_behind + id3v1}) {
        EXPECT_EQ(id_of(plain + behind), id) << format.name;
      }
      EXPECT_EQ(id_of(id3v2("x") + id3v2("y") + plain), id) << format.name;
    }
  }
}

TEST(RecordingId, OtherAudioOfTheSameLengthHasAnother) {
  for (const auto& format : formats) {
    std::set<RecordingId> ids;
    const auto is_new = [&](const std::string& audio) {
      return ids.insert(id_of(format.file(audio, ""))).second;
    };
    EXPECT_TRUE(is_new(music));
    EXPECT_TRUE(is_new(std::string(music).replace(100'000, 40'000, noise(40'000, 3)))) << format.name;
    // One byte in silence, or in a steady tone, falls between any samples.
    for (const auto& period : {"\0"s, noise(50)}) {
      std::string steady;
      while (steady.size() < music.size()) steady += period;
      for (const std::size_t at : {50'001, 123'456, 123'457}) {
        EXPECT_TRUE(is_new(std::string(steady).replace(at, 1, 1, 'x'))) << format.name;
      }
    }
  }
}

TEST(RecordingId, EachByteOfMidiCounts) {
  EXPECT_NE(id_of("MThd" + music), id_of("MThd" + std::string(music).replace(123'456, 1, 1, 'x')));
}

TEST(RecordingId, DamagedFilesHaveOneToo) {
  std::mt19937 random(1);
  EXPECT_NE(id_of(""), 0);
  for (const auto& format : formats) {
    const auto whole = format.file(noise(40'000), "tag");
    for (std::size_t at = 0; at < 120; ++at) {
      EXPECT_NE(id_of(whole.substr(0, at)), 0);
      EXPECT_NE(id_of(std::string(whole).replace(at, 2, noise(2, random()))), 0);
    }
  }
}

}  // namespace
}  // namespace earmark::tagfile
