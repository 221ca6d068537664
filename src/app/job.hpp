#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

#include "app/shared.hpp"
#include "earmark/settings.hpp"

namespace earmark::app {

struct JobState {
  bool is_running = false;
  std::string task;
  std::size_t done = 0;
  std::size_t total = 0;
  std::string error;  ///< that ended its last run
};

/// Long work that a page follows by asking for its state.
class Job {
 public:
  JobState state() { return *state_.lock(); }

  /// The same settings, which report to this job and can be stopped by it. Progress that names no task is
  /// not shown.
  Settings reporting(Settings settings);

  /// Marks it as running, unless it is so already.
  bool begin(std::string task);

  /// Does the work on this thread, notes how it ended, and marks the job as idle. Gives the error, if any.
  std::string run(const std::function<void()>& work);

  /// Both of those, on a thread of its own. False if it is busy.
  bool start(std::string task, std::function<void()> work);

  /// Cancels what `start` began, and waits for it.
  void stop();

 private:
  Shared<JobState> state_;
  Shared<std::jthread> thread_;
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace earmark::app
