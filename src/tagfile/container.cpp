#include "tagfile/container.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace earmark::tagfile {
namespace {

using namespace std::string_view_literals;
using enum Container;

/// Room for a recording that begins in the middle of a frame, and for the frames after that.
constexpr Offset head_length = 16384;
/// How far players search for the first frame, and a little more.
constexpr Offset longest_search = 1 << 20;
constexpr Offset id3_header_length = 10;
constexpr Offset ogg_packet_at = 28;  // in a first page, which has one segment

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
    {"DSD ", dsf},
    {"OggS", unknown},
    {"FRM8", unknown},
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

std::optional<Container> by_signature(std::string_view head) {
  if (head.starts_with("OggS") && std::ssize(head) > ogg_packet_at) {
    for (const auto& codec : ogg_codecs) {
      if (matches(head.substr(ogg_packet_at), codec.start)) return codec.container;
    }
  }
  for (const auto& signature : signatures) {
    if (matches(head, signature.start)) return signature.container;
  }
  return {};
}

/// Whether `count` frames follow one another from `at`.
bool has_frames(std::string_view bytes, Offset at, int count) {
  const auto length = mpeg_frame_length(bytes, at);
  return length > 0 && (count == 1 || has_frames(bytes, at + length, count - 1));
}

/// After other bytes it takes more frames in a row to rule out chance.
std::optional<Offset> first_frame(std::string_view bytes, Offset latest) {
  if (has_frames(bytes, 0, 2)) return 0;
  for (Offset at = 1; at < std::min<Offset>(latest, std::ssize(bytes)); ++at) {
    if (has_frames(bytes, at, 4)) return at;
  }
  return {};
}

/// Zeros that belong to a container's signature are not skipped.
Offset past_zeros(const Source& file, Offset at) {
  for (;;) {
    const auto start = file.peek(at, ogg_packet_at);
    if (!start.starts_with('\0') || by_signature(start)) return at;
    const auto block = file.peek(at, head_length);
    at += static_cast<Offset>(std::min(block.find_first_not_of('\0'), block.size()));
  }
}

}  // namespace

Offset mpeg_frame_length(std::string_view bytes, Offset at) {
  if (at + 4 > std::ssize(bytes) || bytes[at] != '\xff') return 0;
  // The fields of the header, by ISO 11172-3, 2.4.1.3.
  const auto header = big_endian(bytes, at, 4);
  const auto version = header >> 19 & 3;  // MPEG 2.5, none, 2 and 1
  const auto layer = 4 - (header >> 17 & 3);
  const auto bitrate = header >> 12 & 15;
  const auto rate = header >> 10 & 3;
  const auto padding = header >> 9 & 1;
  const bool synchronised = header >> 21 == 0x7ff;
  if (!synchronised || version == 1 || layer == 4 || bitrate == 0 || bitrate == 15 || rate == 3) return 0;

  // By layer.
  constexpr int mpeg1_kilobits[][14] = {{32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
                                        {32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
                                        {32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
  constexpr int mpeg2_kilobits[][14] = {{32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
                                        {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                        {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
  constexpr std::array mpeg1_hertz{44100, 48000, 32000};
  constexpr std::array rate_divisor{4, 0, 2, 1};  // by version
  const bool mpeg1 = version == 3;
  const int bits = 1000 * (mpeg1 ? mpeg1_kilobits : mpeg2_kilobits)[layer - 1][bitrate - 1];
  const int hertz = mpeg1_hertz[rate] / rate_divisor[version];
  if (layer == 1) return (12 * bits / hertz + padding) * 4;  // 384 samples, in slots of four bytes
  const int samples = layer == 3 && !mpeg1 ? 576 : 1152;
  return samples / 8 * bits / hertz + padding;
}

std::optional<Offset> late_mpeg_audio(const Source& file) {
  const auto start = stream_start(file);
  const auto bytes = file.peek(start, longest_search);
  if (by_signature(bytes)) return {};
  const auto frame = first_frame(bytes, longest_search);
  if (!frame) return {};
  return start + *frame;
}

Offset id3_length(std::string_view bytes) {
  if (std::ssize(bytes) < id3_header_length || !bytes.starts_with("ID3")) return 0;
  const bool has_footer = bytes[3] == 4 && (bytes[5] & 0x10) != 0;
  return big_endian(bytes, 6, 4, 7) + (has_footer ? 2 : 1) * id3_header_length;
}

std::vector<Range> leading_tags(const Source& file) {
  std::vector<Range> tags;
  for (auto at = past_zeros(file, 0);; at = past_zeros(file, tags.back().end())) {
    const auto length = id3_length(file.peek(at, id3_header_length));
    if (length == 0) return tags;
    tags.push_back({at, length});
  }
}

Offset stream_start(const Source& file) {
  const auto tags = leading_tags(file);
  return past_zeros(file, tags.empty() ? 0 : tags.back().end());
}

Offset tag_before(const Source& file, Offset end) {
  constexpr Offset id3v1 = 128, enhanced_id3v1 = 227, ape_footer = 32, id3v2_footer = 10;
  constexpr Offset lyrics_footer = 15, longest_old_lyrics = 5120;
  const auto tail = file.peek(std::max<Offset>(end - id3v1, 0), std::min(end, id3v1));
  const auto last = [&](Offset count) {
    return std::ssize(tail) < count ? ""sv : std::string_view(tail).substr(tail.size() - count);
  };
  if (const auto footer = last(ape_footer); footer.starts_with("APETAGEX")) {
    const auto length = little_endian(footer, 12, 4);
    return length + (file.peek(end - length - ape_footer, 8) == "APETAGEX" ? ape_footer : 0);
  }
  if (const auto footer = last(lyrics_footer); footer.ends_with("LYRICS200")) {
    std::uint32_t length = 0;
    std::from_chars(footer.data(), footer.data() + 6, length);
    if (file.peek(end - lyrics_footer - length, 11) == "LYRICSBEGIN") return length + lyrics_footer;
  }
  if (tail.ends_with("LYRICSEND")) {
    const auto length = std::min(end, longest_old_lyrics);
    const auto begin = file.read(end - length, length).rfind("LYRICSBEGIN");
    if (begin != std::string::npos) return length - static_cast<Offset>(begin);
  }
  if (const auto footer = last(id3v2_footer); footer.starts_with("3DI\4")) {
    return big_endian(footer, 6, 4, 7) + 2 * id3v2_footer;
  }
  if (!last(id3v1).starts_with("TAG")) return 0;
  return id3v1 + (file.peek(end - id3v1 - enhanced_id3v1, 4) == "TAG+" ? enhanced_id3v1 : 0);
}

Container container_of(const Source& file) {
  const auto start = stream_start(file);
  if (const auto container = by_signature(file.peek(start, 2 * ogg_packet_at))) return *container;
  if (!leading_tags(file).empty()) return mpeg;
  return first_frame(file.peek(start, head_length), latest_first_frame) ? mpeg : unknown;
}

}  // namespace earmark::tagfile
