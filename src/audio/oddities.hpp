#pragma once

#include <cstdint>

#include "os/files.hpp"

/// Files whose length FFmpeg gets wrong, and how to know them.
namespace earmark::audio {

/// Whether an Ogg file holds streams one after another. Their timestamps each start again.
bool is_chained_ogg(const Descriptor& file);

/// Whether samples go on after the end that a WAV's header gives, as when a recorder was interrupted.
bool outruns_wav_header(const Descriptor& file, std::int64_t data_start, std::int64_t file_size);

}  // namespace earmark::audio
