#include "tagfile/recording_bytes.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "tagfile/flac_blocks.hpp"

namespace earmark::tagfile {
namespace {

using namespace std::string_view_literals;

bool is_mp4(std::string_view head) {
  constexpr std::array first_atoms{"ftyp"sv, "moov"sv, "mdat"sv, "free"sv, "wide"sv};
  return head.size() >= 8 && std::ranges::count(first_atoms, head.substr(4, 4)) > 0;
}

/// The length of the ID3v2 tag, the APE tag or the padding at `at`, or 0.
Offset tag_at(const Source& file, Offset at) {
  constexpr Offset ape_header = 32;
  const auto head = file.peek(at, ape_header);
  if (head.starts_with("APETAGEX") && std::ssize(head) == ape_header) {
    return ape_header + little_endian(head, 12, 4);
  }
  if (!head.starts_with('\0') || is_mp4(head)) return id3_length(head);
  const auto padding = file.peek(at, 16 << 10);
  return static_cast<Offset>(std::min(padding.find_first_not_of('\0'), padding.size()));
}

/// How a container heads each of its chunks: a name, then a size.
struct ChunkFormat {
  int name_width = 4;
  int size_width = 4;
  Order order = Order::little;
  bool size_counts_header = false;
  int alignment = 1;
};

constexpr ChunkFormat riff{.alignment = 2};
constexpr ChunkFormat aiff{.order = Order::big, .alignment = 2};
constexpr ChunkFormat caf{.size_width = 8, .order = Order::big};
constexpr ChunkFormat dsdiff{.size_width = 8, .order = Order::big, .alignment = 2};
constexpr ChunkFormat dsf{.size_width = 8, .size_counts_header = true};
constexpr ChunkFormat asf{.name_width = 16, .size_width = 8, .size_counts_header = true};
constexpr ChunkFormat wave64{.name_width = 16, .size_width = 8, .size_counts_header = true, .alignment = 8};

/// The content of the first chunk whose name begins so, cut off at the end of `range`.
std::optional<Range> find_chunk(const Source& file, Range range, ChunkFormat format, std::string_view name) {
  const Offset header_length = format.name_width + format.size_width;
  for (auto at = range.at; at + header_length <= range.end();) {
    const auto header = file.read(at, header_length);
    const auto room = range.end() - at - header_length;
    auto length = room;  // all ones stands for "to the end"
    if (header.find_first_not_of('\xff', format.name_width) != std::string::npos) {
      length = format.order == Order::big ? big_endian(header, format.name_width, format.size_width)
                                          : little_endian(header, format.name_width, format.size_width);
      if (format.size_counts_header) length -= header_length;
    }
    if (length < 0 || header.starts_with("\0\0\0\0"sv)) break;
    if (header.starts_with(name)) return Range{at + header_length, std::min(length, room)};
    at += header_length + (length + format.alignment - 1) / format.alignment * format.alignment;
  }
  return {};
}

/// The chunks of one file.
struct Chunks {
  const Source& file;
  Range range;
  ChunkFormat format;

  /// The content of a chunk that must be there, less its first `skip` bytes.
  Range content(std::string_view name, Offset skip = 0) const {
    const auto found = find_chunk(file, range, format, name);
    if (!found || found->length < skip) throw_damaged();
    return from_to(found->at + skip, found->end());
  }

  std::string read(std::string_view name, Offset skip, Offset count) const {
    return file.read(content(name, skip).at, count);
  }
};

AudioBytes wav_bytes(const Chunks& chunks, bool is_rf64) {
  auto data = chunks.content("data");
  if (is_rf64) data.length = std::min(data.length, little_endian(chunks.read("ds64", 8, 8), 0, 8));
  if (data.length == 0) data.length = chunks.range.end() - data.at;  // the recorder never stated it
  return {.coding = Coding::uncompressed,
          .parameters = chunks.read("fmt ", 2, 6),  // the channels and the sample rate
          .ranges = {data}};
}

AudioBytes aiff_bytes(const Chunks& chunks) {
  const auto common = chunks.read("COMM", 0, 18);
  const auto offset = big_endian(chunks.read("SSND", 0, 4), 0, 4);
  return {.coding = Coding::uncompressed,
          .parameters = common.substr(0, 2) + common.substr(8),  // the channels and the sample rate
          .ranges = {chunks.content("SSND", 8 + offset)}};
}

AudioBytes caf_bytes(const Chunks& chunks) {
  return {.coding = Coding::uncompressed,
          .parameters = chunks.read("desc", 0, 8),  // the sample rate
          .ranges = {chunks.content("data", 4)}};   // after a count of edits
}

AudioBytes dsf_bytes(const Chunks& chunks) {
  return {.coding = Coding::uncompressed,
          .parameters = chunks.read("fmt ", 12, 8),  // the channels and the sample rate
          .ranges = {chunks.content("data")}};
}

AudioBytes dsdiff_bytes(const Chunks& chunks) {
  const Chunks properties{.file = chunks.file, .range = chunks.content("PROP", 4), .format = dsdiff};
  const auto plain = find_chunk(chunks.file, chunks.range, dsdiff, "DSD ");
  return {.coding = Coding::uncompressed,
          .parameters = properties.read("FS  ", 0, 4) + properties.read("CHNL", 0, 2),
          .ranges = {plain ? *plain : chunks.content("DST ")}};
}

AudioBytes asf_bytes(const Chunks& objects) {
  constexpr auto data_object = "\x36\x26\xb2\x75"sv;
  constexpr Offset packets_at = 26;  // after the file's id and a count
  return {.ranges = {objects.content(data_object, packets_at)}};
}

AudioBytes flac_bytes(const Source& file, Range content) {
  const auto at = flac::blocks_at(file, content.at).back().content.end();
  // From STREAMINFO: the sample rate, channels, depth and length, and the MD5 of the decoded audio.
  return {.parameters = file.read(content.at + 18, 24), .ranges = {from_to(at, content.end())}};
}

/// WavPack may end with a block that has no samples, only a checksum and the tags of the WAV that it came
/// from.
AudioBytes wavpack_bytes(const Source& file, Range content) {
  constexpr Offset tail_length = 4096, samples_at = 20;
  const auto tail_at = std::max(content.at, content.end() - tail_length);
  const auto tail = file.read(tail_at, content.end() - tail_at);
  const auto last = tail.rfind("wvpk");
  if (last == std::string::npos) return {.ranges = {content}};
  const auto last_at = tail_at + static_cast<Offset>(last);
  const bool has_samples = file.peek(last_at + samples_at, 4) != "\0\0\0\0"sv;
  return {.ranges = {has_samples ? content : from_to(content.at, last_at)}};
}

/// Matroska's audio is in the clusters of its segment.
AudioBytes matroska_bytes(const Source& file, Range content) {
  constexpr auto segment = "\x18\x53\x80\x67"sv, cluster = "\x1f\x43\xb6\x75"sv;
  // The zeros that an EBML number begins with give its width.
  const auto width_of = [](std::string_view bytes, int at) {
    return std::countl_zero(static_cast<unsigned char>(slice(bytes, at, 1)[0])) + 1;
  };
  AudioBytes audio;
  for (auto at = content.at; at < content.end();) {
    const auto header = file.peek(at, 12);
    const int id_width = width_of(header, 0);
    const int size_width = width_of(header, id_width);
    auto size = std::string(slice(header, id_width, size_width));
    size[0] = static_cast<char>(size[0] & 0xff >> size_width);
    at += id_width + size_width;
    if (header.starts_with(segment)) continue;
    const auto length = std::min(big_endian(size, 0, size_width), content.end() - at);
    if (length < 0) break;
    if (header.starts_with(cluster)) audio.ranges.push_back({at, length});
    at += length;
  }
  return audio;
}

/// Whether an MPEG frame holds an encoder's table in place of audio. FFmpeg writes its own in each copy.
bool is_table(std::string_view frame) {
  constexpr std::size_t latest_end = 42;  // of the name, which follows the side information
  return std::ranges::any_of(std::array{"Xing", "Info", "VBRI"}, [&](const char* name) {
    return frame.substr(0, latest_end).find(name) != std::string_view::npos;
  });
}

/// Where the audio of an MP3 begins, past junk and tables.
std::optional<Offset> first_mpeg_frame(const Source& file, Range content) {
  constexpr Offset head_length = 8192;
  constexpr int frames_in_a_row = 3;
  const auto head = file.peek(content.at, std::min(head_length, content.length));
  const auto begins_frames = [&](Offset at) {
    for (int i = 0; i < frames_in_a_row; ++i) {
      const auto length = mpeg_frame_length(head, at);
      if (length == 0) return false;
      at += length;
    }
    return true;
  };
  for (auto at = head.find('\xff'); at != std::string::npos; at = head.find('\xff', at + 1)) {
    const auto offset = static_cast<Offset>(at);
    if (!begins_frames(offset)) continue;
    if (!is_table(std::string_view(head).substr(at))) return content.at + offset;
    at += mpeg_frame_length(head, offset) - 1;
  }
  return {};
}

}  // namespace

Range without_tags(const Source& file) {
  Offset start = 0;
  while (const auto length = tag_at(file, start)) {
    if (length > file.size() - start) break;
    start += length;
  }
  auto end = file.size();
  while (const auto length = tag_before(file, end)) {
    if (length > end - start) break;
    end -= length;
  }
  return start == end ? Range{0, file.size()} : from_to(start, end);
}

AudioBytes audio_bytes(const Source& file, Range content) {
  auto head = file.peek(content.at, 12);
  head.resize(12);
  const auto has = [&](std::size_t at, auto... names) {
    return (std::string_view(head).substr(at).starts_with(names) || ...);
  };
  const auto chunks = [&](Offset first_at, ChunkFormat format) {
    return Chunks{.file = file, .range = from_to(content.at + first_at, content.end()), .format = format};
  };
  if (has(0, "fLaC")) return flac_bytes(file, content);
  if (is_mp4(head)) return mp4_audio_bytes(file, content);
  if (has(8, "WAVE")) return wav_bytes(chunks(12, riff), has(0, "RF64", "BW64"));
  if (has(0, "riff")) return wav_bytes(chunks(40, wave64), false);
  if (has(8, "AIFF", "AIFC")) return aiff_bytes(chunks(12, aiff));
  if (has(0, "caff")) return caf_bytes(chunks(8, caf));
  if (has(0, "DSD ")) return dsf_bytes(chunks(0, dsf));
  if (has(0, "FRM8")) return dsdiff_bytes(chunks(16, dsdiff));
  if (has(0, "\x30\x26\xb2\x75")) return asf_bytes(chunks(0, asf));
  if (has(0, "\x1a\x45\xdf\xa3")) return matroska_bytes(file, content);
  if (has(0, "MThd") || has(8, "RMID")) return {.coding = Coding::notes, .ranges = {content}};
  if (has(0, "wvpk")) return wavpack_bytes(file, content);
  // Monkey's Audio, Musepack, TAK, TTA and AAC are bare streams.
  if (has(0, "MAC ", "MPCK", "MP+", "tBaK", "TTA1", "\xff\xf1", "\xff\xf9")) return {.ranges = {content}};
  if (const auto start = first_mpeg_frame(file, content)) return {.ranges = {from_to(*start, content.end())}};
  return {.coding = Coding::uncompressed, .ranges = {content}};
}

}  // namespace earmark::tagfile
