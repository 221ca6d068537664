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

 private:
  struct Lane {
    library::Workers worker{1};
    std::string path;  ///< of its last request
  };

  std::list<Lane> take(const std::string& path);
  void give_back(std::list<Lane>& lane);

  std::size_t most_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::list<Lane> idle_;  ///< the longest unused first
  std::size_t busy_ = 0;
};

}  // namespace earmark::player
