#include "os/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>

namespace earmark::os {
namespace {

/// Repeats a send or a receive until all the bytes have passed.
bool transfer(auto call, int socket, auto bytes) {
  while (!bytes.empty()) {
    const auto count = call(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
  return true;
}

pid_t spawn(std::string program, const Descriptor& input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // so that Ctrl-C is not taken for a crash

  pid_t process = -1;
  char* const arguments[] = {program.data(), nullptr};
  const int failure = posix_spawn(&process, program.c_str(), &actions, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure == 0) return process;
  errno = failure;
  throw_errno(program);
}

}  // namespace

bool Channel::send(std::span<const char> bytes) const { return transfer(::send, socket_, bytes); }

bool Channel::receive(std::span<char> bytes) const { return transfer(::recv, socket_, bytes); }

Child::Child(const std::filesystem::path& program, std::chrono::seconds patience) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) throw_errno(program.native());
  socket_ = Descriptor(ends[0]);
  const Descriptor other_end(ends[1]);
  const timeval limit{.tv_sec = patience.count()};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  process_ = spawn(program, other_end);
}

std::chrono::nanoseconds Child::work_done() const {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process_, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string Child::stop() {
  if (process_ < 0) return {};
  kill(process_, SIGKILL);
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = -1;
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it quit";
}

std::vector<bool> Child::wait_for_any(std::span<const Child* const> children,
                                      std::chrono::milliseconds patience) {
  std::vector<pollfd> sockets;
  for (const auto* child : children) {
    sockets.push_back({.fd = child != nullptr ? child->socket_.get() : -1, .events = POLLIN});
  }
  poll(sockets.data(), sockets.size(), static_cast<int>(patience.count()));
  std::vector<bool> ready;
  for (const auto& socket : sockets) ready.push_back(socket.revents != 0);
  return ready;
}

void become_child() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
}

Channel channel_to_parent() { return Channel(STDIN_FILENO); }

void* load_function(const std::filesystem::path& module, const char* name) {
  void* const loaded = dlopen(module.c_str(), RTLD_LAZY);
  void* const function = loaded != nullptr ? dlsym(loaded, name) : nullptr;
  if (function == nullptr) throw SystemError(dlerror());
  return function;
}

}  // namespace earmark::os
