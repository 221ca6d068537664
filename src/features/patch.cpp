#include "features/patch.hpp"

#include "features/level.hpp"
#include "features/treble.hpp"

namespace earmark::features {

std::optional<Patch> read_patch(audio::Sound& sound, std::int64_t start) {
  Patch patch{.start = start, .samples = std::vector<float>(net::patch_samples)};
  if (sound.read(net::sample_rate, start, patch.samples) < patch.samples.size()) return {};
  const float level = level_of(patch.samples);
  if (level < silent_level) return patch;

  auto samples = as_mutable_vector(patch.samples).array();
  samples = (samples - samples.mean()) * (standard_level / level);
  patch.mel = network().mel(patch.samples);
  restore_treble(patch.mel);
  patch.log_mel = net::log_of(patch.mel);
  patch.weight = std::sqrt(level);
  return patch;
}

net::Network& network() {
  thread_local net::Network network;
  return network;
}

}  // namespace earmark::features
