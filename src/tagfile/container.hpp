#pragma once

#include <optional>

#include "tagfile/source.hpp"

namespace earmark::tagfile {

/// Kinds of file, as far as their tags differ.
enum class Container {
  unknown,
  mpeg,  ///< a bare stream with ID3v2 before it: MP3, MP2, TTA, or any other that has one already
  ape,   ///< a bare stream with APEv2 after it: Monkey's Audio, WavPack, Musepack, TAK
  flac,
  vorbis,
  opus,
  speex,
  ogg_flac,
  mp4,
  wav,
  aiff,
  asf,
  dsf,
};

/// An MP3 may begin with so many bytes of something else, such as the end of a frame.
constexpr Offset latest_first_frame = 4096;

/// Judged by the content, whatever the name.
Container container_of(const Source& file);

/// The length of the MPEG audio frame at `at`, or 0.
Offset mpeg_frame_length(std::string_view bytes, Offset at);

/// Where MPEG audio begins in a file of no other known container, even after much else.
std::optional<Offset> late_mpeg_audio(const Source& file);

/// The whole length of the ID3v2 tag that `bytes` begin with, or 0.
Offset id3_length(std::string_view bytes);

/// The ID3v2 tags before the stream. Zeros may lie before and between them.
std::vector<Range> leading_tags(const Source& file);

/// Where the stream begins, past any ID3v2 tags and zeros.
Offset stream_start(const Source& file);

/// The length of the ID3v1, APE, Lyrics3 or ID3v2 tag that ends at `end`, or 0. Stored fingerprints of
/// recordings depend on it.
Offset tag_before(const Source& file, Offset end);

}  // namespace earmark::tagfile
