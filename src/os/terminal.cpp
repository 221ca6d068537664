#include "os/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace earmark::os {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_width() {
  constexpr std::size_t usual_width = 80;  // for a terminal that does not know its size
  if (!is_terminal(stdout)) return 0;

  std::size_t asked = 0;
  if (const char* columns = std::getenv("COLUMNS"))
    std::from_chars(columns, columns + std::strlen(columns), asked);
  if (asked > 0) return asked;

  winsize size{};
  const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return is_known ? size.ws_col : usual_width;
}

void prepare_standard_streams() {
  // A closed stream is given a file that cannot be written, or the next file opened would get the output.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  // Passing the limit on file size would otherwise kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace earmark::os
