#include "library/waiting_pool.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace earmark::library {
namespace {

constexpr std::size_t most_threads = 48;
constexpr std::size_t furthest_ahead = 1024;  // tasks, so that a slow caller does not make results pile up

/// A drive that is in memory answers many tasks in this time, and one on a network answers none.
constexpr auto moment = std::chrono::milliseconds(1);

}  // namespace

WaitingPool::~WaitingPool() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  has_work_.notify_all();
  for (auto& thread : threads_) thread.join();
}

void WaitingPool::enqueue(std::string path, std::function<void()> task) {
  const std::lock_guard lock(mutex_);
  tasks_.emplace(std::move(path), std::move(task));
  has_work_.notify_one();
}

void WaitingPool::wait_a_moment() {
  report_();
  std::unique_lock lock(mutex_);
  grow_to(1);
  if (std::exchange(begun_, 0) >= furthest_ahead) has_work_.notify_all();
  is_idle_.wait_for(lock, moment, [&] { return tasks_.empty() && running_ == 0; });

  const bool is_drive_slow = running_ == threads_.size() && begun_ < threads_.size();
  const auto wanted = is_drive_slow ? 2 * threads_.size() : cores_;
  grow_to(std::min({wanted, running_ + tasks_.size(), most_threads}));
}

void WaitingPool::grow_to(std::size_t thread_count) try {
  while (threads_.size() < thread_count) threads_.emplace_back([this] { serve(); });
} catch (const std::system_error&) {  // the system has no more threads to give, but one will do
  if (threads_.empty()) throw;
}

void WaitingPool::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [&] { return is_ending_ || (!tasks_.empty() && begun_ < furthest_ahead); });
    if (is_ending_) return;
    auto task = tasks_.extract(tasks_.begin());
    ++begun_;
    ++running_;
    lock.unlock();
    task.mapped()();
    task = {};  // closing a folder may wait for the drive too
    lock.lock();
    if (--running_ == 0 && tasks_.empty()) is_idle_.notify_one();
  }
}

}  // namespace earmark::library
