#include "base/encoding.hpp"

#include <gtest/gtest.h>

#include "earmark/text.hpp"

namespace earmark {
namespace {

using namespace std::string_view_literals;

TEST(Encoding, Utf8StaysAndAMarkIsObeyedAndDropped) {
  EXPECT_EQ(to_utf8(""), "");
  EXPECT_EQ(to_utf8("Café 日本語"), "Café 日本語");
  EXPECT_EQ(to_utf8("\ufeffCafé"), "Café");
  EXPECT_EQ(to_utf8("\xff\xfeN\0\xe9\0\x3c\xd8\xb5\xdf"sv), "Né🎵");
  EXPECT_EQ(to_utf8("\xfe\xff\0N\0\xe9"sv), "Né");
}

TEST(Encoding, ABrokenCharacterCostsOnlyItself) {
  EXPECT_EQ(to_utf8("\xff\xfeN\0\x3c\xd8o\0x"sv), "N\ufffdo\ufffd");
  EXPECT_EQ(to_utf8("\xef\xbb\xbfN\xe9o"), "N\ufffdo");
}

TEST(Encoding, ShortWesternTitlesAreRight) {
  EXPECT_EQ(to_utf8("Caf\351"), "Café");
  EXPECT_EQ(to_utf8("Ma\361ana"), "Mañana");
  EXPECT_EQ(to_utf8("No\353l"), "Noël");
  EXPECT_EQ(to_utf8("Don\222t Stop"), "Don’t Stop");
  EXPECT_EQ(to_utf8("D\351j\340 l'\351t\351"), "Déjà l'été");
}

TEST(Encoding, OtherCodePagesAreRecognised) {
  EXPECT_EQ(to_utf8("\xc3\xf0\xf3\xef\xef\xe0 \xea\xf0\xee\xe2\xe8"), "Группа крови");
  EXPECT_EQ(to_utf8("\xd4\xc2\xc1\xc1\xb4\xfa\xb1\xed\xce\xd2\xb5\xc4\xd0\xc4"), "月亮代表我的心");
}

TEST(Encoding, AnyBytesGiveValidText) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) {
    bytes += static_cast<char>(byte);
    EXPECT_TRUE(is_utf8(to_utf8(bytes))) << byte;
  }
}

}  // namespace
}  // namespace earmark
