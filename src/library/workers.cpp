#include "library/workers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "os/files.hpp"

namespace earmark::library {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto longest_silence = 20s;  // enough for a sleeping disk to spin up

std::filesystem::path worker_path() { return resource_folder() / "earmark-worker"; }

}  // namespace

struct Workers::Worker {
  pid_t process = -1;
  Descriptor socket;
  bool has_spoken = false;
  std::optional<Request> request;
  std::size_t ticket = 0;
  bool is_retry = false;
  Clock::duration silence{};

  Worker() = default;
  Worker(const Worker&) = delete;
  ~Worker() { stop(); }

  void start() {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw_errno("cannot start a worker");
    socket = Descriptor(ends[0]);
    const Descriptor other_end(ends[1]);
    const timeval limit{longest_silence.count(), 0};  // for a worker that stalls in the middle of a reply
    setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, other_end.get(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // so that Ctrl-C is not taken for a crash
    std::string path = worker_path();
    char* const arguments[] = {path.data(), nullptr};
    const int failure = posix_spawn(&process, path.c_str(), &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    has_spoken = false;
    if (failure != 0) process = -1, errno = failure, throw_errno(path);
  }

  /// Returns its wait status.
  int stop() {
    int status = 0;
    if (process < 0) return status;
    kill(process, SIGKILL);
    while (waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    process = -1;
    return status;
  }

  /// If the worker has gone, the next poll finds that out.
  void ask() {
    if (process < 0) start();
    silence = {};
    send(socket.get(), request.value());
  }

  Reply give_up(const std::string& cause) const {
    Reply reply;
    reply.analyses.assign(request.value().feature_sets.size(), {Status::error, cause});
    return reply;
  }

  /// A crash gets a second try in a new process, since an earlier file or another program may be to blame.
  std::optional<Reply> listen() {
    if (auto reply = receive<Reply>(socket.get())) {
      has_spoken = true, silence = {};
      return reply->analyses.empty() ? std::nullopt : reply;
    }
    const int status = stop();
    if (!std::exchange(is_retry, true)) return ask(), std::nullopt;
    if (!has_spoken) throw Error(worker_path().string() + ": it does not start");
    return give_up(fmt::format("the decoder crashed ({})",
                               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it quit"));
  }
};

Workers::Workers(int jobs) : jobs_(jobs) {}

Workers::~Workers() = default;

bool Workers::have_room() const {
  return workers_.size() < jobs_ || std::ranges::any_of(workers_, [](const Worker& w) { return !w.request; });
}

bool Workers::are_busy() const {
  return std::ranges::any_of(workers_, [](const Worker& w) { return w.request.has_value(); });
}

void Workers::submit(std::size_t ticket, Request request) {
  const auto idle = std::ranges::find_if(workers_, [](const Worker& w) { return !w.request; });
  auto& worker = idle != workers_.end() ? *idle : workers_.emplace_back();
  worker.request = std::move(request), worker.ticket = ticket, worker.is_retry = false;
  worker.ask();
}

std::vector<Workers::Done> Workers::collect(std::chrono::milliseconds patience) {
  std::vector<pollfd> sockets;
  for (const auto& worker : workers_)
    sockets.push_back({worker.request ? worker.socket.get() : -1, POLLIN, 0});
  const auto before = Clock::now();
  poll(sockets.data(), sockets.size(), static_cast<int>(patience.count()));
  const auto waited = std::min<Clock::duration>(Clock::now() - before, patience);  // a suspend does not count

  std::vector<Done> done;
  auto socket = sockets.begin();
  for (auto& worker : workers_) {
    std::optional<Reply> reply;
    if (socket++->revents != 0) {
      reply = worker.listen();
    } else if (worker.request && (worker.silence += waited) > longest_silence) {
      worker.stop();
      reply = worker.give_up(fmt::format("the decoder hung (no progress in {} s)", longest_silence.count()));
      reply->lasting = worker.has_spoken;
    }
    if (!reply) continue;
    done.push_back({worker.ticket, std::move(*reply)});
    worker.request.reset();
  }
  return done;
}

}  // namespace earmark::library
