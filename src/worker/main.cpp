// Analyses the files that a scan asks for. It is a process of its own, so that a decoder's crash ends only
// this.

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <ctime>

#include "audio/recording.hpp"
#include "library/messages.hpp"

namespace earmark {
namespace {

using features::Analysis;
using features::FeatureSet;
using library::Reply;
using library::Request;

constexpr std::size_t largest_allocation = 256 << 20;  // by FFmpeg; a damaged header can ask for gigabytes
constexpr std::size_t longest_name = 1000;             // bytes

/// Tells the scan, at most once a second, that this file is still getting somewhere.
void say_alive() {
  static std::time_t last = 0;
  const auto now = std::time(nullptr);
  if (std::exchange(last, now) != now && !send(STDIN_FILENO, Reply{})) _exit(0);
}

void hear(const Request& request, Reply& reply) {
  audio::Recording recording(request.path, say_alive);
  const auto tag = [&](const char* name) { return recording.tag(name).substr(0, longest_name); };
  reply.names = {tag("artist").empty() ? tag("album_artist") : tag("artist"), tag("title"), tag("album"),
                 tag("genre")};
  for (const auto& name : request.feature_sets) {
    auto analysis = std::get<FeatureSet::Hear>(features::feature_set(name).extract)(recording, request.whole);
    if (!std::ranges::all_of(analysis.dense, [](float value) { return std::isfinite(value); })) {
      throw Error("its samples are too large to measure");
    }
    analysis.message = recording.damage();
    reply.analyses.push_back(std::move(analysis));
  }
}

void read(const Request& request, Reply& reply) {
  const auto piece = midi::parse(read_file(request.path, midi::size_limit));
  for (const auto& name : request.feature_sets) {
    reply.analyses.push_back(std::get<FeatureSet::Read>(features::feature_set(name).extract)(piece));
    say_alive();
  }
}

Reply answer(const Request& request) {
  Reply reply;
  try {
    reply.fingerprint = library::fingerprint(request.path);
    if (features::feature_set(request.feature_sets.at(0)).medium() == features::Medium::midi) {
      read(request, reply);
    } else if (std::filesystem::is_empty(request.path)) {
      reply.analyses.assign(request.feature_sets.size(), {Status::too_short});
    } else {
      hear(request, reply);
    }
  } catch (const std::exception& error) {
    reply.lasting = dynamic_cast<const Error*>(&error) && !dynamic_cast<const SystemError*>(&error);
    reply.analyses.assign(request.feature_sets.size(), {Status::error, error.what()});
  }
  return reply;
}

}  // namespace
}  // namespace earmark

int main() {
  using namespace earmark;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  av_log_set_level(AV_LOG_QUIET);
  av_max_alloc(largest_allocation);

  send(STDIN_FILENO, library::Reply{});  // from here on, a crash is the fault of a file
  while (const auto request = library::receive<library::Request>(STDIN_FILENO)) {
    if (!send(STDIN_FILENO, answer(*request))) break;
  }
}
