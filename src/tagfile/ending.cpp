#include "tagfile/ending.hpp"

extern "C" {
#include <libavutil/crc.h>
}
#include <tbytevector.h>
#include <xingheader.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "os/replacing.hpp"
#include "tagfile/mp4_atoms.hpp"
#include "tagfile/ogg_page.hpp"
#include "tagfile/recording_bytes.hpp"

/// The functions for each format take the file less its outer tags, and say whether that stops too soon.
namespace earmark::tagfile {
namespace {

/// No compressed audio has so many zeros in a row, in bytes: even silence has frame headers.
constexpr Offset longest_zeros = 16 << 10;

std::string tail_of(const Source& file, Range content, Offset length) {
  length = std::min(length, content.length);
  return file.read(content.end() - length, length);
}

/// A torrent, or a copy over SMB, gives the file its full size first and fills it in later.
bool has_gap(const Source& file, Range content) {
  const auto has_zeros_before = [&](Offset end) {
    constexpr Offset glance = 64;
    const auto are_zeros = [&](Offset count) {
      return file.read(end - count, count).find_first_not_of('\0') == std::string::npos;
    };
    return end - content.at > longest_zeros && are_zeros(glance) && are_zeros(longest_zeros);
  };
  if (!os::next_hole(file.descriptor(), content.at) && !has_zeros_before(content.end())) return false;

  const auto audio =
      file.peek(content.at, 4) == "OggS" ? AudioBytes{.ranges = {content}} : audio_bytes(file, content);
  if (audio.coding != Coding::compressed) return false;
  return std::ranges::any_of(audio.ranges, [&](const Range& range) {
    auto hole = os::next_hole(file.descriptor(), range.at);
    while (hole && hole->end - hole->at < longest_zeros) hole = os::next_hole(file.descriptor(), hole->end);
    return (hole && hole->at + longest_zeros <= range.end()) || has_zeros_before(range.end());
  });
}

std::uint32_t crc_of(AVCRCId kind, std::string_view bytes, std::uint32_t so_far = 0) {
  return av_crc(av_crc_get_table(kind), so_far, reinterpret_cast<const std::uint8_t*>(bytes.data()),
                bytes.size());
}

/// Whether the bytes begin with a whole frame, which ends in its own CRC-16. RFC 9639, section 9.3.
bool has_flac_footer(std::string_view bytes) {
  if (crc_of(AV_CRC_16_ANSI, bytes) == 0) return true;  // as a rule, the frame is all of them
  std::uint32_t crc = 0;
  for (const char& byte : bytes) {
    crc = crc_of(AV_CRC_16_ANSI, {&byte, 1}, crc);
    if (crc == 0) return true;
  }
  return false;
}

/// How many samples the stream has up to the end of the frame whose header `bytes` begin with, if they do.
/// RFC 9639, section 9.1.
std::optional<Offset> flac_samples_through(std::string_view bytes, Offset usual_block) {
  constexpr std::size_t longest_header = 16;
  if (!bytes.starts_with("\xff\xf8") && !bytes.starts_with("\xff\xf9")) return {};
  std::string header(bytes.substr(0, longest_header));
  header.resize(longest_header);
  const auto byte = [&](Offset at) { return static_cast<unsigned char>(header[at]); };
  const bool counts_samples = (byte(1) & 1) != 0;
  const int block_code = byte(2) >> 4;
  const int rate_code = byte(2) & 15;

  // The number of the frame or its first sample, coded as UTF-8 is.
  const int ones = std::countl_one(byte(4));
  if (block_code == 0 || ones == 1 || ones == 8) return {};
  Offset number = byte(4) & (0x7f >> ones);
  Offset at = 5;
  for (; at < 4 + ones; ++at) number = number << 6 | (byte(at) & 0x3f);

  Offset block = 192;
  if (block_code >= 8) {
    block = Offset{1} << block_code;
  } else if (block_code >= 6) {
    block = big_endian(header, at, block_code - 5) + 1;
    at += block_code - 5;
  } else if (block_code >= 2) {
    block = Offset{144} << block_code;
  }
  if (rate_code == 12) at += 1;
  if (rate_code == 13 || rate_code == 14) at += 2;
  if (crc_of(AV_CRC_8_ATM, header.substr(0, at)) != byte(at)) return {};
  return (counts_samples ? number : number * usual_block) + block;
}

bool flac_is_short(const Source& file, Range content) {
  const auto info = file.read(content.at + 8, 18);  // STREAMINFO
  const auto usual_block = big_endian(info, 2, 2);
  const auto samples = big_endian(info, 13, 5) & 0xf'ffff'ffff;
  if (samples == 0) return false;  // the encoder wrote to a pipe

  // A short look finds the last frame of most files. The long one has room for any frame, and for junk.
  for (const Offset length : {16 << 10, 4 << 20}) {
    const auto tail = tail_of(file, content, length);
    for (auto at = tail.find('\xff'); at != std::string::npos; at = tail.find('\xff', at + 1)) {
      const auto frame = std::string_view(tail).substr(at);
      const auto through = flac_samples_through(frame, usual_block);
      const bool is_last = through && *through >= samples && *through < samples + 2 * usual_block;
      if (is_last && has_flac_footer(frame)) return false;
    }
  }
  return true;
}

bool ogg_is_short(const Source& file, Range content) {
  const auto tail = tail_of(file, content, ogg::longest_page);
  const auto at = tail.rfind(std::string_view("OggS\0", 5));
  if (at == std::string::npos) return false;  // junk follows the pages
  return !ogg::page_at(file, content.end() - std::ssize(tail) + static_cast<Offset>(at));
}

bool mp4_is_short(const Source& file, Range content) {
  const auto atoms = mp4::atoms_from(file, content);
  if (atoms.empty() || atoms.back().whole.end() <= content.end()) return false;
  const auto& type = atoms.back().type;
  return type == "mdat" || type == "moov" || type == "moof";
}

bool asf_is_short(const Source& file, Range content) {
  constexpr Offset size_at = 16;  // in each object. The audio is the second.
  const auto header_length = little_endian(file.read(content.at + size_at, 8), 0, 8);
  const auto audio_length = little_endian(file.read(content.at + header_length + size_at, 8), 0, 8);
  return header_length + audio_length > content.length;
}

bool dsf_is_short(const Source& file, Range content) {
  constexpr Offset size_at = 4;  // in each chunk. The audio is the third.
  auto at = content.at;
  for (int chunk = 0; chunk < 3; ++chunk) at += little_endian(file.read(at + size_at, 8), 0, 8);
  return at > content.end();
}

bool monkeys_audio_is_short(const Source& file, Range content) {
  constexpr Offset first_version_with_lengths = 3980;
  const auto descriptor = file.read(content.at, 32);
  if (little_endian(descriptor, 4, 2) < first_version_with_lengths) return false;
  auto length = little_endian(descriptor, 24, 8);                                  // of the audio
  for (const Offset at : {8, 12, 16}) length += little_endian(descriptor, at, 4);  // of the headers
  return length > content.length;
}

bool wavpack_is_short(const Source& file, Range content) {
  auto at = content.at;
  while (at < content.end() && file.peek(at, 4) == "wvpk") at += 8 + little_endian(file.read(at, 8), 4, 4);
  return at > content.end();
}

/// Version 8 is a row of packets, each with a name of two letters and a length of seven bits a byte.
bool musepack_is_short(const Source& file, Range content) {
  constexpr Offset longest_header = 9;
  for (auto at = content.at + 4; at < content.end();) {
    const auto header = file.peek(at, longest_header);
    if (header.starts_with("SE")) return false;  // the stream's end
    Offset length = 0;
    for (const unsigned char byte : slice(header, 2, std::ssize(header) - 2)) {
      length = length << 7 | (byte & 0x7f);
      if (byte < 0x80) break;
    }
    if (length == 0) return false;
    at += length;
  }
  return true;
}

bool tta_is_short(const Source& file, Range content) {
  constexpr Offset header_length = 22;
  const auto header = file.read(content.at, header_length);
  const auto frame = little_endian(header, 10, 4) * 256 / 245;  // in samples, from the rate
  if (frame == 0) return false;
  const auto frames = (little_endian(header, 14, 4) + frame - 1) / frame;
  const auto lengths = file.read(content.at + header_length, 4 * frames);
  auto length = header_length + 4 * frames;
  for (Offset i = 0; i < frames; ++i) length += little_endian(lengths, 4 * i, 4);
  return length > content.length;
}

Ending mpeg_ending(const Source& file, Range content) {
  constexpr Offset table_length = 256;  // enough of the first frame to hold a Xing or VBRI table's totals
  const auto head = file.peek(content.at, table_length);
  const TagLib::MPEG::XingHeader table(TagLib::ByteVector(head.data(), head.size()));
  const Offset stated = table.isValid() ? table.totalSize() : 0;
  if (stated > 0 && stated <= content.length) return Ending::whole;
  constexpr Offset id3v1_length = 128;  // some encoders count the tags too, and this one may since have gone
  if (stated > file.size() + id3v1_length) return Ending::cut_short;

  constexpr Offset tail_length = 8192;
  constexpr int frames_in_a_row = 3;  // fewer may be chance
  const auto tail = tail_of(file, content, tail_length);
  for (Offset start = 0; start < std::ssize(tail); ++start) {
    auto at = start;
    int frames = 0;
    while (const auto length = mpeg_frame_length(tail, at)) {
      at += length;
      ++frames;
    }
    if (frames < frames_in_a_row) continue;
    constexpr Offset header_length = 4;
    const auto rest = std::ssize(tail) - at;
    const bool within_header = rest > 0 && rest < header_length && tail[at] == '\xff';
    if (rest >= 0 && !within_header) return Ending::whole;
    return stated > 0 ? Ending::cut_short : Ending::mid_frame;
  }
  return Ending::whole;
}

struct Format {
  Offset at;
  std::string_view signature;
  bool (*is_short)(const Source&, Range);
};

constexpr Format formats[] = {
    {0, "fLaC", flac_is_short},          {0, "OggS", ogg_is_short},
    {4, "ftyp", mp4_is_short},           {0, "\x30\x26\xb2\x75", asf_is_short},
    {0, "MAC ", monkeys_audio_is_short}, {0, "wvpk", wavpack_is_short},
    {0, "MPCK", musepack_is_short},      {0, "TTA1", tta_is_short},
    {0, "DSD ", dsf_is_short},
};

}  // namespace

Ending ending_of(const Source& file) {
  const auto content = without_tags(file);
  const bool is_on_disk = file.descriptor() >= 0;
  if (is_on_disk && has_gap(file, content)) return Ending::cut_short;
  if (content.end() < file.size()) return Ending::whole;  // a tag behind the audio is the last thing written

  const auto head = file.peek(content.at, 8);
  for (const auto& format : formats) {
    if (std::ssize(head) < format.at || !head.substr(format.at).starts_with(format.signature)) continue;
    return format.is_short(file, content) ? Ending::cut_short : Ending::whole;
  }
  return container_of(file) == Container::mpeg ? mpeg_ending(file, content) : Ending::whole;
}

}  // namespace earmark::tagfile
