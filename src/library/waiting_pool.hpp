#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace earmark::library {

/// Threads that ask a drive ahead for what one caller will want. There is one for each core while the drive
/// answers at once, and there are many while it keeps them waiting. (oneTBB has no more threads than cores.)
class WaitingPool {
 public:
  /// `report` is called on the caller's thread while it waits, and may throw.
  WaitingPool(int cores, std::function<void()> report) : cores_(cores), report_(std::move(report)) {}
  ~WaitingPool();

  /// Tasks begin in the order of their paths, and may add others. Those that have not begun end with the
  /// pool.
  template <class Task>
  auto add(std::string path, Task task) {
    auto packaged = std::make_shared<std::packaged_task<decltype(task())()>>(std::move(task));
    auto result = packaged->get_future();
    enqueue(std::move(path), [packaged] { (*packaged)(); });
    return result;
  }

  /// Waits for a task, and gives its result or throws its exception.
  template <class Result>
  Result get(std::future<Result> result) {
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready) wait_a_moment();
    return result.get();
  }

 private:
  void enqueue(std::string path, std::function<void()> task);
  void wait_a_moment();
  void grow_to(std::size_t thread_count);
  void serve();

  std::size_t cores_;
  std::function<void()> report_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable is_idle_;
  std::multimap<std::string, std::function<void()>> tasks_;
  std::size_t running_ = 0;
  std::size_t begun_ = 0;  ///< since the caller last began to wait
  bool is_ending_ = false;
};

}  // namespace earmark::library
