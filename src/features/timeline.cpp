#include "features/timeline.hpp"

#include <algorithm>

#include "features/listener.hpp"

namespace earmark::features {
namespace {

constexpr std::int64_t most_stretches = 64;
constexpr std::int64_t fewest_patches = 2;  // in a stretch

Analysis hear(audio::Sound& sound, bool /*whole*/) {
  const double seconds = sound.seconds();
  const auto patches = static_cast<std::int64_t>(seconds * net::sample_rate) / net::patch_samples;
  const auto step = std::max(fewest_patches, (patches + most_stretches - 1) / most_stretches);
  const auto time_of = [&](std::int64_t patch) {
    return static_cast<float>(patch < patches ? 1.0 * patch * net::patch_samples / net::sample_rate
                                              : seconds);
  };

  Analysis analysis{.status = patches > 0 ? Status::silent : Status::too_short, .seconds = seconds};
  for (std::int64_t first = 0; first < patches; first += step) {
    Listener listener(sound);
    for (auto patch = first; patch < first + step; ++patch) listener.hear(patch * net::patch_samples);
    if (listener.sounding() == 0) continue;
    analysis.status = Status::ok;
    std::ranges::copy(listener.result().dense, std::back_inserter(analysis.dense));
    analysis.dense.insert(analysis.dense.end(), {time_of(first), time_of(first + step)});
  }
  return analysis;
}

std::string column_name(int column) {
  if (column == start_column) return "start";
  if (column == end_column) return "end";
  return musicnn.column_name(column);
}

}  // namespace

const FeatureSet timeline{
    .name = "timeline", .version = 1, .columns = end_column + 1, .column_name = column_name, .extract = hear};

}  // namespace earmark::features
