#include "base/encoding.hpp"

#include <uchardet/uchardet.h>

#include <bitset>
#include <memory>

#include "earmark/text.hpp"
#include "os/charset.hpp"

namespace earmark {
namespace {

struct ByteOrderMark {
  std::string_view bytes;
  const char* charset;
};

constexpr ByteOrderMark byte_order_marks[] = {
    {"\xef\xbb\xbf", "UTF-8"}, {"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"}};

/// What ID3 and RIFF say that their text is, as Windows extends it.
constexpr const char* default_charset = "WINDOWS-1252";

/// uchardet works by statistics, and gives no confidence. From fewer different bytes beyond ASCII than this,
/// it reads "Mañana" as Nordic and "Noël" as Czech.
constexpr std::size_t least_evidence = 4;

/// Empty if it cannot be told.
std::string detected_charset(std::string_view bytes) {
  std::bitset<128> beyond_ascii;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) beyond_ascii.set(byte - 0x80);
  }
  if (beyond_ascii.count() < least_evidence) return "";
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), &uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
  std::string charset;
  for (const auto& mark : byte_order_marks) {
    if (!bytes.starts_with(mark.bytes)) continue;
    bytes.remove_prefix(mark.bytes.size());
    charset = mark.charset;
    break;
  }
  if (charset.empty()) {
    if (is_utf8(bytes)) return std::string(bytes);
    charset = detected_charset(bytes);
  }
  if (!charset.empty()) {
    if (auto text = os::from_charset(bytes, charset.c_str()); text && is_utf8(*text)) return *text;
  }
  if (auto text = os::from_charset(bytes, default_charset)) return *text;
  return printable(bytes);  // the system has no tables for iconv
}

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

}  // namespace earmark
