#pragma once

#include <cstddef>
#include <functional>

#include "earmark/settings.hpp"

namespace earmark {

/// For work that makes and frees large matrices all the time. Reusing their memory saves up to a third of its
/// time.
void keep_freed_memory();

/// `jobs`, or for 0 the number of cores that this process may use.
int job_count(int jobs);

/// Runs `work` on another thread, with `settings.jobs` threads serving the calls of parallel_for inside it,
/// while this one reports `progress()`. If the report throws, so does the next parallel_for in `work`.
void run_in_parallel(const Settings& settings, const std::function<Progress()>& progress,
                     const std::function<void()>& work);

/// run_in_parallel for one loop.
void parallel_with_progress(std::size_t count, std::string_view task, const Settings& settings,
                            const std::function<void(std::size_t)>& body);

/// Calls body(0) to body(count - 1) in any order. Calls may nest. The first exception stops the rest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace earmark
