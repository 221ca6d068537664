#include "tagfile/container.hpp"

#include <algorithm>
#include <array>

namespace earmark::tagfile {
namespace {

using namespace std::string_view_literals;
using enum Container;

/// Room for a recording that begins in the middle of a frame, and for the frames after that.
constexpr Offset head_length = 16384;
constexpr Offset latest_first_frame = 4096;

struct Signature {
  std::string_view start;  ///< ? is any byte
  Container container;
};

/// Those marked unknown may hold MPEG frames, and must not be taken for an MP3.
constexpr Signature signatures[] = {
    {"fLaC", flac},
    {"????ftyp", mp4},
    {"RIFF????WAVE", wav},
    {"FORM????AIFF", aiff},
    {"FORM????AIFC", aiff},
    {"\x30\x26\xb2\x75\x8e\x66\xcf\x11", asf},
    {"MAC ", ape},
    {"wvpk", ape},
    {"MPCK", ape},
    {"MP+", ape},
    {"tBaK", ape},
    {"TTA1", mpeg},
    {"OggS", unknown},
    {"RIF", unknown},
    {"RF64", unknown},
    {"riff", unknown},
    {"caff", unknown},
    {"FLV", unknown},
    {"????moov", unknown},
    {"????mdat", unknown},
    {"????wide", unknown},
    {"????free", unknown},
    {"\x1a\x45\xdf\xa3", unknown},
    {"\0\0\1\xba"sv, unknown},
};

constexpr Signature ogg_codecs[] = {
    {"\1vorbis", vorbis}, {"OpusHead", opus}, {"Speex   ", speex}, {"\177FLAC", ogg_flac}};

bool matches(std::string_view bytes, std::string_view pattern) {
  return std::ranges::equal(bytes.substr(0, pattern.size()), pattern,
                            [](char byte, char wanted) { return wanted == '?' || byte == wanted; });
}

/// Whether `count` frames follow one another from `at`.
bool has_frames(std::string_view bytes, Offset at, int count) {
  const auto length = mpeg_frame_length(bytes, at);
  return length > 0 && (count == 1 || has_frames(bytes, at + length, count - 1));
}

}  // namespace

Offset mpeg_frame_length(std::string_view bytes, Offset at) {
  if (at + 4 > std::ssize(bytes)) return 0;
  const auto header = big_endian(bytes, at, 4);
  const auto version = header >> 19 & 3, layer = 4 - (header >> 17 & 3);
  const auto bitrate = header >> 12 & 15, rate = header >> 10 & 3, padding = header >> 9 & 1;
  if (header >> 21 != 0x7ff || version == 1 || layer == 4 || bitrate == 0 || bitrate == 15 || rate == 3)
    return 0;

  constexpr int kilobits[][14] = {{32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
                                  {32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
                                  {32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
                                  {32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
                                  {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
  const bool mpeg1 = version == 3;
  const int bits = 1000 * kilobits[mpeg1 ? layer - 1 : layer == 1 ? 3 : 4][bitrate - 1];
  const int hertz = std::array{44100, 48000, 32000}[rate] / (mpeg1 ? 1 : version == 2 ? 2 : 4);
  if (layer == 1) return (12 * bits / hertz + padding) * 4;
  return (layer == 3 && !mpeg1 ? 72 : 144) * bits / hertz + padding;
}

Offset id3_length(std::string_view bytes) {
  if (bytes.size() < 10 || !bytes.starts_with("ID3")) return 0;
  const bool has_footer = bytes[3] == 4 && (bytes[5] & 0x10) != 0;
  return big_endian(bytes, 6, 4, 7) + (has_footer ? 20 : 10);
}

Offset stream_start(const Source& file) {
  Offset start = 0;
  while (const auto length = id3_length(file.peek(start, 10))) start += length;
  if (start == 0) return 0;
  const auto head = file.peek(start, head_length);
  if (matches(head, "????ftyp")) return start;
  return start + static_cast<Offset>(std::min(head.find_first_not_of('\0'), head.size()));
}

Container container_of(const Source& file) {
  const auto start = stream_start(file);
  const auto head = file.peek(start, head_length);
  if (head.starts_with("OggS") && head.size() > 28) {
    for (const auto& codec : ogg_codecs) {
      if (matches(std::string_view(head).substr(28), codec.start)) return codec.container;
    }
  }
  for (const auto& signature : signatures) {
    if (matches(head, signature.start)) return signature.container;
  }
  if (start > 0 || has_frames(head, 0, 2)) return mpeg;
  for (Offset at = 1; at < latest_first_frame; ++at) {
    if (has_frames(head, at, 4)) return mpeg;
  }
  return unknown;
}

}  // namespace earmark::tagfile
