// Analyses the files that a scan asks for. It is a process of its own, so that a decoder's crash ends only
// this.

#include <cstdlib>
#include <ctime>

#include "os/reading.hpp"
#include "tagfile/read.hpp"
#include "tagfile/recording.hpp"
#include "tagfile/tempo_key.hpp"
#include "worker/decoder.hpp"

namespace earmark {
namespace {

using features::Medium;
using library::Reply;
using library::Request;

/// Tells the scan, at most once a second, that this file is still getting somewhere.
void say_alive() {
  static std::time_t last = 0;
  const auto now = std::time(nullptr);
  if (std::exchange(last, now) != now && !send(os::channel_to_parent(), Reply{})) std::_Exit(0);
}

/// Loading FFmpeg's decoders takes 50 ms, which a scan of MIDI files is spared.
void hear(const Request& request, Reply& reply, int open_file = -1) {
  static void* const function = os::load_function(resource_folder() / "earmark-decoder.so", "earmark_hear");
  reinterpret_cast<decltype(&earmark_hear)>(function)(request, reply, say_alive, open_file);
}

/// Inode numbers are left out, since some mounts make them up anew.
bool has_changed(const Request& request) {
  const auto now = os::Stamp::of(request.path);
  const auto& before = request.stamp;
  return !now || now->size != before.size || now->modified != before.modified ||
         now->changed != before.changed;
}

/// Tags and headers are at a file's two ends, and a slow drive can fetch both at once.
void prefetch_ends(const tagfile::Source& file) {
  constexpr std::int64_t length = 32 << 10;  // bytes
  os::prefetch(file.descriptor(), {.end = length});
  os::prefetch(file.descriptor(), {.begin = file.size() - length, .end = file.size()});
}

void describe(const Request& request, Reply& reply) {
  const tagfile::Source file(request.path);
  prefetch_ends(file);
  reply.contents.recording = tagfile::recording_of(file);
  if (request.medium == Medium::midi || file.size() == 0) return;

  // FFmpeg, which gives the other tags, misses these in MP4 and in all but one of a file's tags.
  const auto measures = tagfile::tempo_and_key_in(tagfile::read(file));
  reply.contents.bpm = measures.bpm;
  reply.contents.key = measures.key;

  // A sheet beside the file is easier to edit than one inside it, and so wins unless it cannot be followed.
  auto& division = reply.contents.division = request.division;
  if (division.entries.empty()) division = library::embedded_division(file).value_or(division);
  hear(request, reply, file.descriptor());
}

void analyse(const Request& request, Reply& reply) {
  if (request.medium == Medium::midi) {
    const auto piece = midi::parse(read_file(request.path, midi::size_limit));
    for (const auto& name : request.feature_sets) {
      const auto read = std::get<features::FeatureSet::Read>(features::feature_set(name).extract);
      reply.analyses.push_back(read(piece));
      say_alive();
    }
  } else if (request.stamp.size == 0) {
    reply.analyses.assign(request.feature_sets.size(), {.status = Status::too_short});
  } else {
    hear(request, reply);
  }
  // One song's analysis must never go under another's fingerprint.
  if (has_changed(request) && tagfile::recording_of(tagfile::Source(request.path)) != request.recording) {
    throw SystemError("another program changed it while it was being read");
  }
}

/// This spares the scan a second request. If it fails, that request comes after all, and says why.
void analyse_if_one_track(Request request, Reply& reply) {
  if (request.feature_sets.empty() || !reply.contents.division.entries.empty()) return;
  request.describe = false;
  request.recording = reply.contents.recording;
  if (failure_of([&] { analyse(request, reply); })) reply.analyses.clear();
}

Reply answer(const Request& request) {
  const os::Stopwatch stopwatch;
  Reply reply{.kind = Reply::Kind::done};
  try {
    if (request.purpose != Request::Purpose::scan) {
      hear(request, reply);
    } else if (request.describe) {
      describe(request, reply);
      analyse_if_one_track(request, reply);
    } else {
      analyse(request, reply);
    }
  } catch (const std::exception& error) {
    const bool is_the_file = dynamic_cast<const Error*>(&error) && !dynamic_cast<const SystemError*>(&error);
    reply.kind = is_the_file ? Reply::Kind::bad_file : Reply::Kind::bad_luck;
    reply.failure = error.what();
  }
  if (has_changed(request)) reply.kind = Reply::Kind::bad_luck;
  reply.time = stopwatch.elapsed();
  return reply;
}

}  // namespace
}  // namespace earmark

int main() {
  using namespace earmark;
  os::become_child();
  const auto parent = os::channel_to_parent();
  send(parent, library::Reply{});  // from here on, a crash is the fault of a file
  while (const auto request = library::receive<library::Request>(parent)) {
    if (!send(parent, answer(*request))) break;
  }
}
