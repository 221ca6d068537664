#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "library/workers.hpp"

namespace earmark::player {

/// A few workers that threads take turns at. A file goes back to the worker that has it open.
class Lanes {
 public:
  explicit Lanes(std::size_t most) : most_(most) {}

  /// Waits for the reply.
  library::Reply ask(library::Request request);

  /// Has a worker that was not asked anything for that long close its files.
  void rest_after(std::chrono::seconds time);

 private:
  using Clock = std::chrono::steady_clock;

  struct Lane {
    library::Workers worker{1};
    std::string path;  ///< of its last request
    Clock::time_point last_used;
  };

  using Taken = std::list<Lane>;  ///< just one

  Taken take(std::list<Lane>::iterator lane);
  library::Reply ask(Taken taken, library::Request request);
  void give_back(Taken taken);

  std::size_t most_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::list<Lane> idle_;  ///< the longest unused first
  std::size_t busy_ = 0;
};

}  // namespace earmark::player
