#pragma once

#include <optional>
#include <vector>

#include "audio/sound.hpp"
#include "net/network.hpp"

namespace earmark::features {

/// Three seconds of a sound, at the standard level.
struct Patch {
  std::int64_t start = 0;  ///< in samples at net::sample_rate
  std::vector<float> samples;
  Matrix mel;  ///< power, bands by frames; empty if it is silent
  Matrix log_mel;
  double weight = 0;  ///< in an average over patches, so that the hiss of a fade-out counts for little

  bool is_silent() const { return log_mel.size() == 0; }
};

/// The patch from this sample on. Nothing if the sound ends before it does.
std::optional<Patch> read_patch(audio::Sound& sound, std::int64_t start);

/// This thread's own.
net::Network& network();

}  // namespace earmark::features
