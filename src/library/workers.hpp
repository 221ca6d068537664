#pragma once

#include <chrono>
#include <list>
#include <vector>

#include "library/messages.hpp"

namespace earmark::library {

/// Which file of a job a request is for, and which of its tracks.
struct Ticket {
  std::size_t file = 0;
  std::size_t track = 0;
};

/// Worker processes, started as they are needed. One that crashes or hangs costs only the file that it had.
class Workers {
 public:
  struct Done {
    Ticket ticket;
    Reply reply;
  };

  /// So many work at once. For 0 that is one a core, and more while they wait for a slow drive.
  explicit Workers(int jobs);
  ~Workers();

  bool have_room() const;
  bool are_busy() const;

  /// Only when they have room. It prefers the worker that has the file open already.
  void submit(Ticket ticket, Request request);

  /// The requests that have finished, waiting up to `patience` for one.
  std::vector<Done> collect(std::chrono::milliseconds patience);

 private:
  class Worker;

  void adapt_to(const os::TimeSpent& time);

  std::size_t fewest_jobs_;
  std::size_t most_jobs_;
  std::size_t jobs_;
  os::TimeSpent recent_;  ///< by the last requests, of which the older count for less
  std::list<Worker> workers_;
};

}  // namespace earmark::library
