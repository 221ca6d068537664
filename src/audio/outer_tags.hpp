#pragma once

#include "audio/extent.hpp"

/// The tags that programs put around any kind of audio: ID3v2, APE, Lyrics3 and ID3v1. FFmpeg takes those
/// that it does not expect for audio, and a cover then sounds like damage or counts towards the length.
namespace earmark::audio {

bool has_tag_at(const Extent& bytes, std::int64_t offset);

/// What lies between the tags at the two ends.
Extent without_tags(Extent bytes);

}  // namespace earmark::audio
