#pragma once

#include <csignal>

namespace earmark::os {

/// From now on, the first Ctrl-C or request to end only sets the flag that is returned. The next ends the
/// process. This is for the command alone, since a library must leave its host's signals as they are.
inline const volatile std::sig_atomic_t& catch_first_interrupt() {
  static volatile std::sig_atomic_t interrupted = 0;
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return interrupted;
}

}  // namespace earmark::os
