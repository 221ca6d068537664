#include "base/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>

#include "earmark/error.hpp"

namespace earmark {
namespace {

struct Cancelled {};

/// The flag of the run_in_parallel that this thread is working for.
thread_local const std::atomic<bool>* cancelled = nullptr;

}  // namespace

// Having freed one large block, glibc keeps blocks up to that size. Unlike mallopt, this leaves a host
// program's own settings in force.
void keep_freed_memory() {
  static std::once_flag first_call;
  std::call_once(first_call, [] {
    constexpr std::size_t size = 31 << 20;  // glibc's threshold stops rising at 32 MiB
    void* volatile block = std::malloc(size);
    std::free(block);
  });
}

int job_count(int jobs) {
  constexpr int most_jobs = 1024;
  if (jobs < 0 || jobs > most_jobs) throw Error("jobs must be from 1 to 1024, or 0 for one a core");
  return jobs > 0 ? jobs : tbb::info::default_concurrency();
}

void run_in_parallel(const Settings& settings, const std::function<Progress()>& progress,
                     const std::function<void()>& work) {
  keep_freed_memory();
  std::atomic<bool> flag = false;
  tbb::task_arena arena(std::min(job_count(settings.jobs), job_count(0)));
  auto done = std::async(std::launch::async, [&] {
    arena.execute([&] {
      cancelled = &flag;
      work();
    });
  });
  try {
    while (done.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
      settings.progress(progress());
  } catch (...) {
    flag = true;
    throw;
  }
  done.get();
}

void parallel_with_progress(std::size_t count, std::string_view task, const Settings& settings,
                            const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> done = 0;
  const auto progress = [&] { return Progress{task, done, count}; };
  const auto step = [&](std::size_t i) {
    body(i);
    ++done;
  };
  run_in_parallel(settings, progress, [&] { parallel_for(count, step); });
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const auto* flag = cancelled;
  const auto step = [&](std::size_t i) {
    cancelled = flag;
    if (flag != nullptr && *flag) throw Cancelled();
    body(i);
  };
  // Outside run_in_parallel, the caller has not asked for threads.
  if (flag == nullptr || count == 1) {
    for (std::size_t i = 0; i < count; ++i) step(i);
    return;
  }
  // oneTBB orders the steps after the caller's work, and before what follows. These tell ThreadSanitizer so.
  static std::atomic<std::uint64_t> begun;  // static, so that a step loads it before its captures
  std::atomic<std::size_t> finished = 0;
  const auto ordered_step = [&](std::size_t i) {
    begun.load(std::memory_order_acquire);
    step(i);
    finished.fetch_add(1, std::memory_order_release);
  };
  // A context of its own, or an exception elsewhere would cut this loop short and let its caller go on.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  begun.fetch_add(1, std::memory_order_release);
  // Isolated, or a thread that waits here would start another outer task, and hold the memory of both.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, ordered_step, tbb::simple_partitioner(), context); });
  finished.load(std::memory_order_acquire);
}

}  // namespace earmark
