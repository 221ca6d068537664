#include "os/stopwatch.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <sstream>

#include "os/files.hpp"

namespace earmark::os {
namespace {

/// For how long this thread has been ready to run with no core free. It is zero if the kernel does not say.
std::chrono::nanoseconds time_queued() {
  thread_local const Descriptor statistics(open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC));
  std::array<char, 80> line{};
  if (pread(statistics.get(), line.data(), line.size() - 1, 0) <= 0) return {};
  std::int64_t running = 0;
  std::int64_t queued = 0;
  std::istringstream(line.data()) >> running >> queued;
  return std::chrono::nanoseconds(queued);
}

}  // namespace

Stopwatch::Reading Stopwatch::now() {
  timespec cpu{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {.time = std::chrono::steady_clock::now(),
          .working = std::chrono::seconds(cpu.tv_sec) + std::chrono::nanoseconds(cpu.tv_nsec),
          .queued = time_queued(),
          .sleeps = usage.ru_nvcsw};
}

TimeSpent Stopwatch::elapsed() const {
  using Seconds = std::chrono::duration<double>;
  const auto end = now();
  const Seconds working = end.working - start_.working;
  const Seconds rest = end.time - start_.time - working - (end.queued - start_.queued);
  const bool has_slept = end.sleeps != start_.sleeps;  // if not, the rest went to other virtual machines
  return {.working = working.count(), .waiting = has_slept ? std::max(rest.count(), 0.0) : 0};
}

}  // namespace earmark::os
