#include "player/lanes.hpp"

#include <algorithm>

namespace earmark::player {

/// It prefers any idle worker to a new one, which takes longer to start than a file does to open.
library::Reply Lanes::ask(library::Request request) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return busy_ < most_; });
  if (idle_.empty()) idle_.emplace_back();
  const auto found = std::ranges::find(idle_, request.path, &Lane::path);
  auto taken = take(found != idle_.end() ? found : idle_.begin());
  lock.unlock();
  return ask(std::move(taken), std::move(request));
}

void Lanes::rest_after(std::chrono::seconds time) {
  const auto is_due = [&](const Lane& lane) {
    return !lane.path.empty() && Clock::now() > lane.last_used + time;
  };
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find_if(idle_, is_due);
  if (found == idle_.end()) return;
  auto taken = take(found);
  lock.unlock();
  ask(std::move(taken), {.purpose = library::Request::Purpose::rest});
}

/// Under the lock.
Lanes::Taken Lanes::take(std::list<Lane>::iterator lane) {
  ++busy_;
  Taken taken;
  taken.splice(taken.end(), idle_, lane);
  return taken;
}

library::Reply Lanes::ask(Taken taken, library::Request request) {
  auto& lane = taken.front();
  lane.path = request.path;
  std::vector<library::Workers::Done> done;
  try {
    lane.worker.submit({}, std::move(request));
    while (done.empty()) done = lane.worker.collect(std::chrono::seconds(1));
  } catch (...) {
    give_back({});
    throw;
  }
  lane.last_used = Clock::now();
  give_back(std::move(taken));
  return std::move(done[0].reply);
}

void Lanes::give_back(Taken taken) {
  const std::lock_guard lock(mutex_);
  idle_.splice(idle_.end(), taken);
  --busy_;
  returned_.notify_one();
}

}  // namespace earmark::player
