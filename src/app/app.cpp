#include "app/app.hpp"

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/watcher.hpp"
#include "os/files.hpp"
#include "os/serving.hpp"

namespace earmark::app {
namespace {

using namespace std::chrono_literals;

constexpr const char* looking = "Looking for music";
constexpr std::size_t most_notices = 20;
constexpr auto index_wait = 300ms;  // once it has caught up
constexpr auto wait_after_error = 5s;
constexpr auto longest_scan_delay = 5s;
constexpr auto tidying_wait = 3s;

}  // namespace

App::App(const Options& options)
    : paths(options.paths),
      models(options.models),
      settings(with_notices(options.settings)),
      index(settings, models),
      word(Word(settings)) {
  if (!paths.empty()) scan.begin(looking);
}

/// A notice goes both to the page and to the terminal, once.
Settings App::with_notices(Settings given) {
  given.progress = [](const Progress&) {};
  given.notice = [this, say = given.notice](const std::string& notice) {
    const auto all = notices.lock();
    if (std::ranges::count(*all, notice) > 0) return;
    if (all->size() == most_notices) all->erase(all->begin());
    all->push_back(notice);
    say(notice);
  };
  return given;
}

void App::keep_index_current() {
  while (true) {
    try {
      if (!index.update()) std::this_thread::sleep_for(index_wait);
    } catch (const std::exception& error) {
      settings.notice(error.what());
      std::this_thread::sleep_for(wait_after_error);
    }
  }
}

void App::keep_tidy() {
  if (const auto failure = failure_of([&] { player.warm_up(); })) settings.notice(*failure);
  while (true) {
    std::this_thread::sleep_for(tidying_wait);
    os::release_freed_memory();
    failure_of([&] { player.close_unused_files(); });  // a worker that has failed holds none
  }
}

void App::watch_paths() {
  // What the library holds comes first, since a person is waiting for it.
  const auto latest_start = std::chrono::steady_clock::now() + longest_scan_delay;
  while (index.state().is_loading && std::chrono::steady_clock::now() < latest_start) {
    std::this_thread::sleep_for(10ms);
  }

  std::optional<Watcher> watcher;
  for (bool was_asked = false; true;) {
    std::chrono::milliseconds wait = wait_after_error;
    if (was_asked) scan.begin(looking);
    scan.run([&] {
      if (!watcher) watcher.emplace(paths, scan.reporting(settings), models);
      if (was_asked) watcher->hurry();
      wait = watcher->look();
      *scan_failures.lock() = watcher->failures();
      index.update();
    });
    was_asked = scan_requests_.try_acquire_for(wait);
  }
}

void App::scan_now() {
  if (paths.empty()) throw Error("the app was started without a folder, so it has none to look in");
  scan.begin(looking);
  scan_requests_.try_acquire();  // so that asking twice brings one look
  scan_requests_.release();
}

Shared<std::optional<Review>>::Turn App::review() {
  auto turn = review_.lock();
  if (!*turn) turn->emplace(settings, models);
  return turn;
}

}  // namespace earmark::app
