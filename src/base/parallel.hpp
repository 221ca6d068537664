#pragma once

#include <cstddef>
#include <functional>

namespace earmark {

/// `jobs`, or for 0 the number of cores that this process may use.
int job_count(int jobs);

/// Runs `work` with at most this many threads serving the calls of parallel_for inside it.
void with_jobs(int jobs, const std::function<void()>& work);

/// Calls body(0) to body(count - 1) in any order. Calls may nest. The first exception stops the rest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace earmark
