#pragma once

#include <chrono>

namespace earmark::os {

/// How a thread spent a stretch of time. Its time in the queue for a core is in neither part.
struct TimeSpent {
  double working = 0;  ///< in seconds
  double waiting = 0;  ///< for a drive or the like, in seconds
};

/// Times the thread that made it.
class Stopwatch {
 public:
  Stopwatch() : start_(now()) {}

  TimeSpent elapsed() const;

 private:
  struct Reading {
    std::chrono::steady_clock::time_point time;
    std::chrono::nanoseconds working;
    std::chrono::nanoseconds queued;
    long sleeps;
  };

  static Reading now();

  Reading start_;
};

}  // namespace earmark::os
