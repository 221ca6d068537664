#include "os/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "os/files.hpp"

namespace earmark::os {
namespace {

constexpr char escape = 0x1b;
constexpr char end_of_input = 0x04;  // Ctrl-D
constexpr int sequence_gap = 30;     // milliseconds, within which the rest of a sequence arrives
constexpr int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP};

termios usual;
termios by_key;

void use(const termios& mode) { tcsetattr(STDIN_FILENO, TCSANOW, &mode); }

void on_signal(int number) {
  use(usual);
  if (number == SIGTSTP) {
    std::raise(SIGSTOP);
    use(by_key);
    return;
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// Leaves alone the signals that the program was told to ignore.
void handle_signals(void (*handler)(int)) {
  for (const int number : signals) {
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

std::optional<char> next_byte() {
  char byte = 0;
  ssize_t count = 0;
  do {
    count = read(STDIN_FILENO, &byte, 1);
  } while (count < 0 && errno == EINTR);
  if (count != 1 || byte == end_of_input) return {};
  return byte;
}

/// The rest of a sequence such as `ESC [ 5 ~`, whose digits must not pass for keys.
void skip_sequence() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  for (bool is_first = true; poll(&input, 1, sequence_gap) > 0; is_first = false) {
    const char byte = next_byte().value_or('~');
    const bool goes_on = is_first ? byte == '[' || byte == 'O' : byte < '@';
    if (!goes_on) return;
  }
}

}  // namespace

Keyboard::Keyboard() {
  if (tcgetattr(STDIN_FILENO, &usual) != 0) throw_errno("the terminal");
  by_key = usual;
  by_key.c_lflag &= ~(ICANON | ECHO);
  by_key.c_cc[VMIN] = 1;
  by_key.c_cc[VTIME] = 0;
  handle_signals(on_signal);
  use(by_key);
}

Keyboard::~Keyboard() {
  use(usual);
  handle_signals(SIG_DFL);
}

std::optional<char> Keyboard::key() {
  const auto byte = next_byte();
  if (byte == escape) skip_sequence();
  return byte;
}

std::string Keyboard::line() {
  use(usual);
  std::string text;
  for (auto byte = next_byte(); byte && *byte != '\n'; byte = next_byte()) text += *byte;
  use(by_key);
  return text;
}

}  // namespace earmark::os
