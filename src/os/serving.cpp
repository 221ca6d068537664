#include "os/serving.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>
#include <vector>

#include "os/files.hpp"

namespace earmark::os {

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (getentropy(random.data(), random.size()) != 0) throw_errno("no secret could be made");
  return fmt::format("{:02x}", fmt::join(random, ""));
}

void allow_rebinding(int socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

void lengthen_queue(int listening_socket) { listen(listening_socket, SOMAXCONN); }

std::string peek(int socket, std::size_t known, std::size_t most, std::chrono::milliseconds patience) {
  const auto wake_at = [socket](int bytes) {
    setsockopt(socket, SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof bytes);
  };
  wake_at(static_cast<int>(known) + 1);
  pollfd readable{.fd = socket, .events = POLLIN};
  poll(&readable, 1, static_cast<int>(std::max<std::int64_t>(patience.count(), 0)));
  wake_at(1);
  std::string bytes(most, 0);
  bytes.resize(std::max<ssize_t>(recv(socket, bytes.data(), most, MSG_PEEK | MSG_DONTWAIT), 0));
  return bytes;
}

void hang_up(int socket, std::string_view last_words) {
  send(socket, last_words.data(), last_words.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  shutdown(socket, SHUT_RDWR);  // a worker may have inherited it
  close(socket);
}

bool is_own_connection(int client_port, int server_port) {
  // The columns of /proc/net/tcp, as proc(5) lists them.
  enum Column : std::uint8_t { local_address = 1, remote_address = 2, state = 3, user = 7 };
  constexpr std::string_view established = "01";
  const auto end_at = [](int port) { return fmt::format("{:08X}:{:04X}", htonl(INADDR_LOOPBACK), port); };

  std::ifstream table("/proc/net/tcp");
  for (std::string line; std::getline(table, line);) {
    std::istringstream words(line);
    std::array<std::string, user + 1> cells;
    for (auto& cell : cells) words >> cell;
    if (cells[local_address] == end_at(client_port) && cells[remote_address] == end_at(server_port)) {
      return cells[state] == established && cells[user] == std::to_string(geteuid());
    }
  }
  return false;
}

bool open_in_browser(std::string address) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // so that Ctrl-C leaves the browser open

  std::string program = "xdg-open";
  char* const arguments[] = {program.data(), address.data(), nullptr};
  pid_t process = -1;
  const int failure = posix_spawnp(&process, program.c_str(), &actions, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  return failure == 0 && waitpid(process, &status, 0) == process && status == 0;
}

void share_memory_between_threads() { mallopt(M_ARENA_MAX, 2); }

void release_freed_memory() { malloc_trim(0); }

}  // namespace earmark::os
