// Analyses the files that a scan asks for. It is a process of its own, so that a decoder's crash ends only
// this.

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "os/files.hpp"
#include "worker/decoder.hpp"

namespace earmark {
namespace {

using features::FeatureSet;
using library::Reply;
using library::Request;

/// Tells the scan, at most once a second, that this file is still getting somewhere.
void say_alive() {
  static std::time_t last = 0;
  const auto now = std::time(nullptr);
  if (std::exchange(last, now) != now && !send(STDIN_FILENO, Reply{})) _exit(0);
}

/// Loading FFmpeg's decoders takes 50 ms, which a scan of MIDI files is spared.
void hear(const Request& request, Reply& reply) {
  static void* const decoder = dlopen((resource_folder() / "earmark-decoder.so").c_str(), RTLD_LAZY);
  static const std::string failure = decoder == nullptr ? dlerror() : "";
  if (decoder == nullptr) throw SystemError("no decoder could be loaded: " + failure);
  reinterpret_cast<decltype(&earmark_hear)>(dlsym(decoder, "earmark_hear"))(request, reply, say_alive);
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

  send(STDIN_FILENO, library::Reply{});  // from here on, a crash is the fault of a file
  while (const auto request = library::receive<library::Request>(STDIN_FILENO)) {
    if (!send(STDIN_FILENO, answer(*request))) break;
  }
}
