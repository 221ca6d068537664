#include "collection/jobs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <unordered_set>
#include <utility>

#include "base/chunks.hpp"
#include "base/parallel.hpp"
#include "earmark/error.hpp"
#include "library/analyse.hpp"

namespace earmark::collection {
namespace {

constexpr std::size_t part_size = 240;              // tracks for one thread
constexpr std::size_t batch_size = 16 * part_size;  // and for all

void scan_once(const library::Walk& walk, library::Library& library, const Answerer& answerer,
               const Settings& settings, const std::function<void(const Track&)>& take) {
  using Run = std::vector<Analysed>;
  const auto answered = [&](Run run) {
    answerer.answer(run);
    return run;
  };
  const auto give = [&](std::future<Run> run) {
    if (!run.valid()) return;
    for (const auto& analysed : run.get()) take(analysed.track);
  };

  keep_freed_memory();
  std::future<Run> pending;
  library::analyse(walk.files, answerer.sets(), library, library::Listing::listed, settings, [&](Run run) {
    // A full run came from the library, so more follow at once: another core answers while they are read.
    const bool overlap = run.size() >= library::longest_run && job_count(settings.jobs) > 1;
    const auto policy = overlap ? std::launch::async : std::launch::deferred;
    give(std::exchange(pending, std::async(policy, answered, std::move(run))));
    if (!overlap) give(std::move(pending));
  });
  give(std::move(pending));
  library.forget_missing(walk);
}

}  // namespace

void scan(const library::Walk& walk, library::Library& library, const Answerer& answerer,
          const Settings& settings, const std::function<void(const Track&)>& take) {
  const auto* word = answerer.word();
  if (word == nullptr || word->genres().empty() || word->evidence().empty() || !library.is_empty()) {
    return scan_once(walk, library, answerer, settings, take);
  }

  // The corrections have outlived their library. Nothing can be learnt until their tracks are heard again.
  std::unordered_set<TrackId> analysed;
  library::analyse(walk.files, answerer.sets(), library, library::Listing::listed, settings,
                   [&](const std::vector<Analysed>& run) {
                     for (const auto& heard : run) {
                       if (heard.track.analysed) analysed.insert(heard.track.id);
                     }
                   });
  answerer.guesser()->learn(*word);
  auto again = settings;
  again.rescan = false;
  scan_once(walk, library, answerer, again, [&](Track track) {
    track.analysed = track.analysed || analysed.contains(track.id);
    take(track);
  });
}

void read(library::Library& library, const Answerer& answerer, const Settings& settings,
          const std::function<void(Analysed&)>& take) {
  std::atomic<std::size_t> done = 0;
  // With nothing to work out, each track is given while it is still in the processor's cache.
  const auto most_in_batch = answerer.models().empty() ? 1 : batch_size;
  std::vector<Analysed> batch;
  const auto give_batch = [&] {
    const auto parts = chunks_of(std::span(batch), part_size);
    parallel_for(parts.size(), [&](std::size_t i) { answerer.answer(parts[i]); });
    std::ranges::for_each(batch, std::cref(take));
    done += batch.size();
    batch.clear();
  };
  const auto progress = [&] { return Progress{.task = "Reading the library", .done = done}; };
  run_in_parallel(settings, progress, [&] {
    library.for_each(answerer.sets(), [&](Analysed& analysed) {
      batch.push_back(std::move(analysed));
      if (batch.size() == most_in_batch) give_batch();
    });
    give_batch();
  });
}

std::vector<Seed> hear(std::span<const library::File> files, library::Library& library,
                       const Answerer& answerer, const Settings& settings,
                       std::vector<std::string>& failures) {
  if (files.empty()) throw Error("no file was given");
  std::vector<Seed> seeds;
  const auto take = [&](std::vector<Analysed> run) {
    answerer.answer(run);
    for (auto& analysed : run) {
      auto name = name_of(analysed.track);
      if (analysed.track.status != Status::ok) {
        failures.push_back(name + ": " + cause_of(analysed.track));
        continue;
      }
      analysed.track.path = files[analysed.file].real_path;
      seeds.push_back({.name = std::move(name), .analysed = std::move(analysed)});
    }
  };
  library::analyse(files, answerer.sets(), library, library::Listing::passing, settings, take);
  if (seeds.empty()) throw Error(fmt::to_string(fmt::join(failures, "; ")));
  return seeds;
}

bool is_among(const Track& track, std::span<const Seed> seeds) {
  return std::ranges::any_of(seeds, [&](const Seed& seed) {
    return seed.analysed.track.path == track.path && seed.analysed.track.number == track.number;
  });
}

void throw_empty(const Settings& settings) {
  throw Error(library::library_path(settings).native() +
              ": the library has no audio yet; run earmark scan on your music first");
}

}  // namespace earmark::collection
