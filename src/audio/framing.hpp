#pragma once

#include <optional>
#include <vector>

#include "audio/extent.hpp"

/// What FFmpeg does not tell about where a stream's bytes end.
namespace earmark::audio {

/// The header of a page of an Ogg file (RFC 3533, section 6).
struct OggPage {
  std::int64_t position = 0;  ///< in bytes, as is the size
  std::int64_t size = 0;
  bool begins_stream = false;
  std::int64_t granule =
      0;  ///< for audio, the samples up to its end; 0 for headers, -1 if no packet ends here
  std::uint32_t serial = 0;  ///< of its stream
  std::uint32_t number = 0;  ///< in its stream
};

/// One of the streams that follow each other in a chained Ogg file (RFC 3533, section 4).
struct OggLink {
  std::int64_t size = 0;               ///< in bytes, up to the next link or the end
  bool is_cut = false;                 ///< the bytes end in the middle of a page
  std::vector<OggPage> sampled_pages;  ///< from all through it, if it is one long stream
};

/// The link that `bytes` begin with, if they are Ogg.
std::optional<OggLink> first_ogg_link(const Extent& bytes);

/// How many bytes of samples a WAV's header states, where they begin at `data_start`. There is no answer for
/// the placeholders that programs write to a pipe.
std::optional<std::int64_t> stated_wav_size(const Extent& bytes, std::int64_t data_start);

/// Whether samples go on after that many, as when a recorder was interrupted.
bool outruns_wav_header(const Extent& bytes, std::int64_t data_start);

/// The length that the header of a WMA file states.
std::optional<double> stated_asf_seconds(const Extent& header);

/// Where another file of the same format begins, soon after the last packet ended at `offset`.
std::optional<std::int64_t> find_joined_file(const Extent& bytes, std::int64_t offset);

/// Where the first WavPack frame after `offset` begins.
std::optional<std::int64_t> find_wavpack_frame(const Extent& bytes, std::int64_t offset);

}  // namespace earmark::audio
