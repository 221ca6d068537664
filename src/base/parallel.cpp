#include "base/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "earmark/error.hpp"

namespace earmark {

int job_count(int jobs) {
  if (jobs < 0 || jobs > 1024) throw Error("jobs must be from 1 to 1024, or 0 for one a core");
  return jobs > 0 ? jobs : tbb::info::default_concurrency();
}

void with_jobs(int jobs, const std::function<void()>& work) {
  tbb::task_arena(std::min(job_count(jobs), job_count(0))).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  // A context of its own, or an exception elsewhere would cut this loop short and let its caller go on.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  // Isolated, or a thread that waits here would start another outer task, and hold the memory of both.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner(), context); });
}

}  // namespace earmark
