#pragma once

#include "audio/channels.hpp"
#include "features/analysis.hpp"

namespace earmark::meter {

/// Runs every meter over all of a sound. The result holds a packed mix::Hearing.
features::Analysis hear(audio::Channels& sound, int file_mark);

}  // namespace earmark::meter
