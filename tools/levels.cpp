// Run by models/musav.py: levels FILE...
// Earmark brings each patch to one level before the network hears it, and other programs do not. For each
// file, this prints the network's pooled channels both ways, so that features from elsewhere can be
// converted. A line has the channels at the file's own level, give or take a few decibels, and then at
// Earmark's.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <random>

#include "audio/recording.hpp"
#include "features/level.hpp"
#include "net/network.hpp"

int main(int argc, char** argv) try {
  using namespace earmark;
  constexpr int patches = 3;
  constexpr int patches_apart = 3;  // so that they cover a clip of 30 s
  av_log_set_level(AV_LOG_QUIET);
  net::Network network;
  std::vector<float> patch(net::patch_samples);
  std::mt19937 random(0);
  std::uniform_real_distribution<float> decibels(-12, 6);  // from quiet classical music to loud masters
  for (int file = 1; file < argc; ++file) {
    audio::Recording recording(argv[file]);
    const float gain = std::pow(10.0f, decibels(random) / 20);
    Vector own = Vector::Zero(net::pooled_size);
    Vector standard = own;
    for (int i = 0; i < patches; ++i) {
      recording.read(net::sample_rate, std::int64_t{i * patches_apart + 1} * net::patch_samples, patch);
      as_mutable_vector(patch) *= gain;
      own += network.run(net::log_of(network.mel(patch))).pooled / patches;
      const float level = std::max(features::level_of(patch), features::silent_level);
      as_mutable_vector(patch) *= features::standard_level / level;
      standard += network.run(net::log_of(network.mel(patch))).pooled / patches;
    }
    fmt::print("{},{}\n", fmt::join(own, ","), fmt::join(standard, ","));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
