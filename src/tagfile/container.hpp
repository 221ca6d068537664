#pragma once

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
};

/// Judged by the content, whatever the name.
Container container_of(const Source& file);

/// The length of the MPEG audio frame at `at`, or 0.
Offset mpeg_frame_length(std::string_view bytes, Offset at);

/// The whole length of the ID3v2 tag that `bytes` begin with, or 0.
Offset id3_length(std::string_view bytes);

/// Where the stream begins, past any ID3v2 tags and the zeros after them.
Offset stream_start(const Source& file);

}  // namespace earmark::tagfile
