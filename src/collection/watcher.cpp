#include "earmark/watcher.hpp"

#include <xxhash.h>

#include <algorithm>
#include <map>

#include "collection/answerer.hpp"
#include "earmark/scan.hpp"
#include "library/analyse.hpp"

namespace earmark {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto shortest_wait = 2s;
constexpr int wait_per_walk = 25;  // so that looking takes 4% of the time
constexpr auto retry_wait = 1min;

/// It differs for every file, and for every state of one.
using Mark = std::uint64_t;

Mark mark_of(const library::File& file) {
  const auto name = file.path + '\0' + file.real_path + '\0' + file.problem;
  const auto state = XXH64(&file.stamp, sizeof file.stamp, library::digest_of(file.division.get()));
  return XXH64(name.data(), name.size(), state + file.entry);
}

std::vector<const features::FeatureSet*> sets_for(const std::vector<Model>& own_models) {
  const collection::Answerer answerer(all_models(own_models));
  return {answerer.sets().begin(), answerer.sets().end()};
}

}  // namespace

struct Watcher::Parts {
  Parts(std::vector<std::filesystem::path> given_paths, Settings given_settings, std::vector<Model> models)
      : paths(std::move(given_paths)),
        settings(std::move(given_settings)),
        own_models(std::move(models)),
        library(settings) {}

  /// Only the first walk is shown. Every one can be cancelled.
  library::Walk walk() const {
    auto walking = settings;
    if (has_looked) walking.progress = [&](const Progress&) { settings.progress({}); };
    return library::walk(paths, walking);
  }

  void hear(std::span<const library::File> files) {
    if (sets.empty()) sets = sets_for(own_models);
    const auto note_failures = [&](std::vector<library::Analysed> run) {
      for (auto& analysed : run) {
        const auto mark = mark_of(files[analysed.file]);
        if (analysed.track.id == 0 && analysed.track.status != Status::ok) {
          failed[mark] = std::move(analysed.track);
        } else {
          failed.erase(mark);
        }
      }
    };
    library::analyse(files, sets, library, library::Listing::listed, settings, note_failures);
  }

  std::vector<std::filesystem::path> paths;
  Settings settings;
  std::vector<Model> own_models;
  library::Library library;
  std::vector<const features::FeatureSet*> sets;

  bool has_looked = false;
  bool is_hurried = true;
  std::vector<Mark> seen;   ///< by the last look, in order
  std::vector<Mark> heard;  ///< of those
  std::map<Mark, Track> failed;
  std::vector<Track> failures;
  Clock::time_point next_retry;
};

Watcher::Watcher(std::vector<std::filesystem::path> paths, Settings settings,
                 const std::vector<Model>& own_models)
    : parts_(std::make_unique<Parts>(std::move(paths), std::move(settings), own_models)) {}

Watcher::~Watcher() = default;

std::chrono::milliseconds Watcher::look() {
  auto& parts = *parts_;
  const auto began = Clock::now();
  const auto walk = parts.walk();
  const auto walk_time = std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - began);
  const bool retries = parts.is_hurried || began >= parts.next_retry;
  if (retries) parts.next_retry = began + retry_wait;

  std::vector<Mark> seen;
  std::vector<Mark> heard;
  std::vector<library::File> to_hear;
  for (const auto& file : walk.files) {
    const auto mark = seen.emplace_back(mark_of(file));
    if (!parts.is_hurried && !std::ranges::binary_search(parts.seen, mark)) continue;
    heard.push_back(mark);
    const bool is_due = retries && parts.failed.contains(mark);
    if (parts.has_looked && (is_due || !std::ranges::binary_search(parts.heard, mark)))
      to_hear.push_back(file);
  }
  std::ranges::sort(seen);
  std::ranges::sort(heard);

  const auto& files = parts.has_looked ? to_hear : walk.files;
  if (!files.empty()) parts.hear(files);
  if (!parts.has_looked || seen != parts.seen || !files.empty()) parts.library.forget_missing(walk);
  const bool is_settled = heard.size() == seen.size();

  std::erase_if(parts.failed, [&](const auto& one) { return !std::ranges::binary_search(seen, one.first); });
  parts.failures.clear();
  for (const auto& failure : parts.failed) parts.failures.push_back(failure.second);
  std::ranges::sort(parts.failures, {}, &Track::path);
  parts.seen = std::move(seen);
  parts.heard = std::move(heard);
  parts.has_looked = true;
  parts.is_hurried = false;
  parts.settings.rescan = false;
  if (!is_settled) return std::max<std::chrono::milliseconds>(shortest_wait, 2 * walk_time);
  return std::max<std::chrono::milliseconds>(shortest_wait, wait_per_walk * walk_time);
}

const std::vector<Track>& Watcher::failures() const { return parts_->failures; }

void Watcher::hurry() { parts_->is_hurried = true; }

}  // namespace earmark
