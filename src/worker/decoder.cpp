#include "worker/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "audio/recording.hpp"
#include "audio/stretch.hpp"
#include "features/hearing.hpp"
#include "meter/hear.hpp"
#include "mix/hearing.hpp"
#include "worker/playback.hpp"

namespace earmark {
namespace {

using library::Request;

constexpr std::size_t largest_allocation = 256 << 20;  // by FFmpeg; a damaged header can ask for gigabytes
constexpr std::size_t longest_name = 1000;             // bytes

/// The file of the last request, since the next is usually for the same one.
struct OpenFile {
  std::string path;
  os::Stamp stamp;
  std::unique_ptr<audio::Recording> recording;
};

void describe(audio::Recording& recording, library::Contents& contents) {
  const auto tag = [&](const char* name) { return recording.tag(name).substr(0, longest_name); };
  contents.artist = tag("artist").empty() ? tag("album_artist") : tag("artist");
  contents.title = tag("title");
  contents.album = tag("album");
  contents.genre = tag("genre");

  auto& entries = contents.division.entries;
  if (!entries.empty()) library::check_times(contents.division, recording.seconds());
  for (auto& entry : entries) {
    if (entry.end == 0) entry.end = recording.seconds();
  }
}

std::vector<features::Analysis> analyse(audio::Recording& recording, const Request& request,
                                        void (*alive)()) {
  audio::Stretch stretch(recording, request.start, request.end);
  audio::Sound* sound = &recording;
  if (request.end > 0) {
    recording.seconds();  // it seeks only once it knows its length
    sound = &stretch;
  }
  const auto& names = request.feature_sets;
  std::vector<const features::FeatureSet*> sets;
  for (const auto& name : names) {
    if (name != mix::hearing_set.name) sets.push_back(&features::feature_set(name));
  }
  auto excerpts = features::excerpts_of(*sound, sets, request.whole);
  for (double& start : excerpts.starts) start += request.start;
  recording.expect(excerpts.starts, excerpts.seconds);
  auto analyses = features::hear(*sound, sets, request.whole);
  if (const auto asked = std::ranges::find(names, mix::hearing_set.name); asked != names.end()) {
    audio::Channels channels(audio::Extent(request.path, alive), request.start, request.end);
    analyses.insert(analyses.begin() + (asked - names.begin()),
                    meter::hear(channels, mix::mark_of(request.stamp)));
  }
  for (auto& analysis : analyses) {
    if (!std::ranges::all_of(analysis.dense, [](float value) { return std::isfinite(value); })) {
      throw Error("its samples are too large to measure");
    }
    analysis.message = recording.damage();
  }
  return analyses;
}

}  // namespace
}  // namespace earmark

void earmark_hear(const earmark::library::Request& request, earmark::library::Reply& reply, void (*alive)(),
                  int open_file) {
  using namespace earmark;
  av_log_set_level(AV_LOG_QUIET);
  av_max_alloc(largest_allocation);

  if (request.purpose != Request::Purpose::scan) return worker::serve_player(request, reply, alive);

  static OpenFile kept;
  auto file = std::exchange(kept, {});
  if (file.path != request.path || file.stamp != request.stamp) {
    auto descriptor = open_file >= 0 ? os::duplicate(open_file) : open_regular(request.path);
    const audio::Extent bytes(std::move(descriptor), request.path, alive);
    file = {
        .path = request.path, .stamp = request.stamp, .recording = std::make_unique<audio::Recording>(bytes)};
  }
  if (request.describe) {
    describe(*file.recording, reply.contents);
  } else {
    reply.analyses = analyse(*file.recording, request, alive);
  }
  // The damage that one entry met must not be told of the next.
  const bool more_may_follow = request.describe || request.end > 0;
  if (more_may_follow && file.recording->damage().empty()) kept = std::move(file);
}
