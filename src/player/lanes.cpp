#include "player/lanes.hpp"

#include <algorithm>

namespace earmark::player {

library::Reply Lanes::ask(library::Request request) {
  using namespace std::chrono_literals;
  auto taken = take(request.path);
  try {
    auto& lane = taken.front();
    lane.path = request.path;
    lane.worker.submit({}, std::move(request));
    std::vector<library::Workers::Done> done;
    while (done.empty()) done = lane.worker.collect(1s);
    give_back(taken);
    return std::move(done[0].reply);
  } catch (...) {
    taken.clear();
    give_back(taken);
    throw;
  }
}

/// Gives a list of one. It prefers an idle worker to a new one, which takes longer to start than a file to
/// open.
std::list<Lanes::Lane> Lanes::take(const std::string& path) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return busy_ < most_; });
  ++busy_;
  if (idle_.empty()) idle_.emplace_back();
  auto chosen = std::ranges::find(idle_, path, &Lane::path);
  if (chosen == idle_.end()) chosen = idle_.begin();
  std::list<Lane> taken;
  taken.splice(taken.end(), idle_, chosen);
  return taken;
}

void Lanes::give_back(std::list<Lane>& lane) {
  const std::lock_guard lock(mutex_);
  idle_.splice(idle_.end(), lane);
  --busy_;
  returned_.notify_one();
}

}  // namespace earmark::player
