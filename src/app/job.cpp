#include "app/job.hpp"

#include "earmark/error.hpp"

namespace earmark::app {

Settings Job::reporting(Settings settings) {
  settings.progress = [this](const Progress& progress) {
    if (is_stopping_) throw Error("the app was stopped");
    if (progress.task.empty()) return;
    *state_.lock() = {.is_running = true,
                      .task = std::string(progress.task),
                      .done = progress.done,
                      .total = progress.total};
  };
  return settings;
}

bool Job::begin(std::string task) {
  const auto state = state_.lock();
  if (state->is_running) return false;
  *state = {.is_running = true, .task = std::move(task)};
  return true;
}

std::string Job::run(const std::function<void()>& work) {
  std::string error;
  try {
    work();
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  *state_.lock() = {.error = error};
  return error;
}

bool Job::start(std::string task, std::function<void()> work) {
  const auto thread = thread_.lock();
  if (is_stopping_ || !begin(std::move(task))) return false;
  *thread = std::jthread([this, work = std::move(work)] { run(work); });
  return true;
}

void Job::stop() {
  is_stopping_ = true;
  *thread_.lock() = {};
}

}  // namespace earmark::app
