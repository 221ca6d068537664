#include "worker/decoder.hpp"

#include <algorithm>
#include <cmath>

#include "audio/recording.hpp"

namespace {

constexpr std::size_t largest_allocation = 256 << 20;  // by FFmpeg; a damaged header can ask for gigabytes
constexpr std::size_t longest_name = 1000;             // bytes

}  // namespace

void earmark_hear(const earmark::library::Request& request, earmark::library::Reply& reply, void (*alive)()) {
  using namespace earmark;
  av_log_set_level(AV_LOG_QUIET);
  av_max_alloc(largest_allocation);

  audio::Recording recording(request.path, alive);
  const auto tag = [&](const char* name) { return recording.tag(name).substr(0, longest_name); };
  reply.names = {tag("artist").empty() ? tag("album_artist") : tag("artist"), tag("title"), tag("album"),
                 tag("genre")};
  for (const auto& name : request.feature_sets) {
    auto analysis =
        std::get<features::FeatureSet::Hear>(features::feature_set(name).extract)(recording, request.whole);
    if (!std::ranges::all_of(analysis.dense, [](float value) { return std::isfinite(value); })) {
      throw Error("its samples are too large to measure");
    }
    analysis.message = recording.damage();
    reply.analyses.push_back(std::move(analysis));
  }
}
