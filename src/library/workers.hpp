#pragma once

#include <chrono>
#include <list>
#include <vector>

#include "library/messages.hpp"

namespace earmark::library {

/// Worker processes, started as they are needed. One that crashes or hangs costs only the file that it had.
class Workers {
 public:
  struct Done {
    std::size_t ticket;
    Reply reply;
  };

  explicit Workers(int jobs);
  ~Workers();

  bool have_room() const;
  bool are_busy() const;

  /// Only when they have room.
  void submit(std::size_t ticket, Request request);

  /// The requests that have finished, waiting up to `patience` for one.
  std::vector<Done> collect(std::chrono::milliseconds patience);

 private:
  struct Worker;

  std::size_t jobs_;
  std::list<Worker> workers_;
};

}  // namespace earmark::library
