#include "audio/recording.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <random>

namespace earmark::audio {
namespace {

constexpr int rate = 16000;

/// Given the encoder's options and an extension.
class Jumps : public testing::TestWithParam<std::pair<std::string, std::string>> {
 protected:
  void SetUp() override {
    // Silence at both ends has a constant bit rate even where the rest has not.
    const auto command =
        "ffmpeg -nostdin -v error -y -f lavfi -i "
        "'aevalsrc=between(t\\,2\\,38)*(sin(t*t*90)+random(0)*mod(t\\,9)/9)/3:d=40' -ac 2 " +
        GetParam().first + " '" + path_ + "'";
    ASSERT_EQ(std::system(command.c_str()), 0);
  }
  void TearDown() override { std::filesystem::remove(path_); }

  const std::string path_ =
      testing::TempDir() + "earmark-jumps-" + std::to_string(getpid()) + GetParam().second;
};

TEST_P(Jumps, GiveTheSamplesOfDecodingThrough) {
  Vector all(41 * rate), part(rate / 2);
  const auto length = Recording(path_).read(rate, 0, {all.data(), std::size_t(all.size())});

  Recording recording(path_);
  EXPECT_NEAR(recording.seconds(), static_cast<double>(length) / rate, 0.1);
  const bool is_lossy = path_.ends_with(".mp3") || path_.ends_with(".ogg") || path_.ends_with(".opus");
  std::mt19937 random(1);
  for (int i = 0; i < 30; ++i) {
    const auto start = static_cast<Index>(random() % (length - part.size()));
    ASSERT_EQ(recording.read(rate, start, {part.data(), std::size_t(part.size())}), part.size());
    EXPECT_LT((part - all.segment(start, part.size())).cwiseAbs().maxCoeff(), is_lossy ? 0.01 : 1e-5)
        << "from sample " << start;
  }
  EXPECT_EQ(recording.read(rate, static_cast<Index>(length) - 100, {part.data(), 1000}), 100);
  EXPECT_EQ(recording.damage(), "");
}

INSTANTIATE_TEST_SUITE_P(
    Recording, Jumps,
    testing::Values(std::pair("-b:a 128k", ".mp3"), std::pair("-b:a 320k -write_xing 0", ".mp3"),
                    std::pair("-b:a 64k -ar 22050", ".mp3"), std::pair("-q:a 4", ".mp3"),
                    std::pair("", ".flac"), std::pair("-ar 96000 -frame_size 1152", ".flac"),
                    std::pair("", ".ogg"), std::pair("", ".opus"), std::pair("-c:a flac", ".oga"),
                    std::pair("-c:a flac -output_ts_offset 1000", ".oga"),
                    std::pair("-output_ts_offset 1000", ".ogg"), std::pair("", ".wv"),
                    std::pair("", ".wav")));

}  // namespace
}  // namespace earmark::audio
