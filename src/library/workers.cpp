#include "library/workers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"

namespace earmark::library {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto longest_silence = 20s;  // enough for a sleeping disk to spin up

/// A worker that has computed for this long in silence is in a loop. One that has not is waiting for a disk.
constexpr auto longest_silent_work = longest_silence / 4;

/// Beside one a core. These are enough to fill a gigabit network, and each takes memory.
constexpr std::size_t most_extra_jobs = 8;

std::filesystem::path worker_path() { return resource_folder() / "earmark-worker"; }

}  // namespace

class Workers::Worker {
 public:
  bool is_idle() const { return !is_busy_; }
  bool has_open(const std::string& path) const { return is_idle() && request_.path == path; }
  const os::Child* child_at_work() const { return is_busy_ ? &child_.value() : nullptr; }

  void begin(Ticket ticket, Request request) {
    ticket_ = ticket;
    request_ = std::move(request);
    is_busy_ = true;
    is_retry_ = false;
    ask();
  }

  /// Reads what the process has sent or, if it has sent nothing, counts the wait against it.
  std::optional<Done> attend(bool has_sent, Clock::duration waited) {
    if (!is_busy_) return {};
    auto reply = has_sent ? listen() : wait(waited);
    if (reply.kind == Reply::Kind::still_working) return {};
    is_busy_ = false;
    return Done{.ticket = ticket_, .reply = std::move(reply)};
  }

 private:
  /// If the process has gone, the next wait finds that out.
  void ask() {
    if (!child_) {
      child_.emplace(worker_path(), longest_silence);
      has_spoken_ = false;
    }
    silence_ = {};
    send(child_->channel(), request_);
  }

  /// A crash gets a second try in a new process, since an earlier file or another program may be to blame.
  Reply listen() {
    if (auto reply = receive<Reply>(child_.value().channel())) {
      has_spoken_ = true;
      silence_ = {};
      return std::move(*reply);
    }
    const auto ending = child_->stop();
    child_.reset();
    if (!std::exchange(is_retry_, true)) {
      ask();
      return {};
    }
    if (!has_spoken_) throw Error(worker_path().string() + ": it does not start");
    return {.kind = Reply::Kind::bad_file, .failure = fmt::format("the decoder crashed ({})", ending)};
  }

  Reply wait(Clock::duration waited) {
    if (silence_ == Clock::duration::zero()) work_before_silence_ = child_.value().work_done();
    silence_ += waited;
    if (silence_ <= longest_silence) return {};
    const bool is_looping = has_spoken_ && child_->work_done() - work_before_silence_ > longest_silent_work;
    child_.reset();
    const auto seconds = longest_silence.count();
    if (is_looping) {
      return {.kind = Reply::Kind::bad_file,
              .failure = fmt::format("the decoder hung (no progress in {} s)", seconds)};
    }
    return {.kind = Reply::Kind::bad_luck,
            .failure = fmt::format("reading it stalled for {} s; the next scan tries again", seconds)};
  }

  std::optional<os::Child> child_;
  bool has_spoken_ = false;  ///< whether that process got as far as starting

  Ticket ticket_;
  Request request_;  ///< the last one, once the worker is idle
  bool is_busy_ = false;
  bool is_retry_ = false;
  Clock::duration silence_{};
  std::chrono::nanoseconds work_before_silence_{};
};

Workers::Workers(int jobs)
    : fewest_jobs_(job_count(jobs)),
      most_jobs_(jobs == 0 ? fewest_jobs_ + most_extra_jobs : fewest_jobs_),
      jobs_(fewest_jobs_) {}

Workers::~Workers() = default;

bool Workers::have_room() const {
  const std::size_t idle = std::ranges::count_if(workers_, &Worker::is_idle);
  return workers_.size() - idle < jobs_;
}

bool Workers::are_busy() const { return !std::ranges::all_of(workers_, &Worker::is_idle); }

void Workers::submit(Ticket ticket, Request request) {
  auto chosen = std::ranges::find_if(workers_, [&](const Worker& one) { return one.has_open(request.path); });
  if (chosen == workers_.end()) chosen = std::ranges::find_if(workers_, &Worker::is_idle);
  if (chosen == workers_.end()) chosen = workers_.emplace(workers_.end());
  chosen->begin(ticket, std::move(request));
}

std::vector<Workers::Done> Workers::collect(std::chrono::milliseconds patience) {
  std::vector<const os::Child*> children;
  for (const auto& worker : workers_) children.push_back(worker.child_at_work());
  const auto before = Clock::now();
  const auto have_sent = os::Child::wait_for_any(children, patience);
  const auto waited = std::min<Clock::duration>(Clock::now() - before, patience);  // a suspend does not count

  std::vector<Done> done;
  for (std::size_t i = 0; auto& worker : workers_) {
    if (auto finished = worker.attend(have_sent[i++], waited)) done.push_back(std::move(*finished));
  }
  for (const auto& finished : done) adapt_to(finished.reply.time);
  return done;
}

/// Goes one step towards the number of jobs that keeps every core at work.
void Workers::adapt_to(const os::TimeSpent& time) {
  constexpr double decay = 0.8;  // for each request
  constexpr double reserve = 2;  // since workers often wait at the same time
  recent_.working = decay * recent_.working + time.working;
  recent_.waiting = decay * recent_.waiting + time.waiting;
  if (recent_.working <= 0) return;
  const auto cores = static_cast<double>(fewest_jobs_);
  const double wanted = std::floor(cores * (1 + reserve * recent_.waiting / recent_.working));
  if (wanted > static_cast<double>(jobs_) && jobs_ < most_jobs_) ++jobs_;
  if (wanted < static_cast<double>(jobs_)) --jobs_;
}

}  // namespace earmark::library
