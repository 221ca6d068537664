#include "library/analyse.hpp"

#include <algorithm>
#include <deque>

#include "base/parallel.hpp"
#include "library/workers.hpp"

namespace earmark::library {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_waiting = 512;  // results held in memory behind a slow file

class Analyser {
 public:
  Analyser(std::span<const File> files, Library::Sets sets, Library& library, const Settings& settings)
      : files_(files),
        sets_(sets),
        library_(library),
        settings_(settings),
        workers_(job_count(settings.jobs)) {}

  void run(const std::function<void(std::vector<Result>)>& take) {
    while (first_ < files_.size()) {
      settings_.progress({"Listening", first_, files_.size()});
      for (std::size_t i = 0; i < longest_run && can_begin(); ++i) begin(first_ + slots_.size());

      std::vector<Result> run;
      for (; !slots_.empty() && slots_.front().missing.empty(); slots_.pop_front(), ++first_) {
        run.push_back(summed_up(std::move(slots_.front().result)));
      }
      if (!run.empty()) take(std::move(run));
      if (!workers_.are_busy()) continue;
      for (auto& [index, reply] : workers_.collect(can_begin() ? 0ms : 100ms))
        finish(slots_[index - first_], reply);
    }
  }

 private:
  struct Slot {
    Result result;
    std::vector<const features::FeatureSet*> missing;  ///< asked of a worker
  };

  bool can_begin() const {
    return first_ + slots_.size() < files_.size() && slots_.size() < most_waiting && workers_.have_room();
  }

  void begin(std::size_t index) {
    const auto& file = files_[index];
    auto& [result, missing] =
        slots_.emplace_back(Slot{{&file, std::vector<features::Analysis>(sets_.size())}});
    if (!file.problem.empty()) return;
    Request request{.whole = settings_.whole};
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      if (sets_[i]->medium() != file.medium) continue;
      if (auto stored = settings_.rescan ? std::nullopt : library_.find(file, *sets_[i])) {
        result.analyses[i] = std::move(stored->analysis), result.artist = std::move(stored->artist);
      } else {
        missing.push_back(sets_[i]);
        request.feature_sets.emplace_back(sets_[i]->name);
      }
    }
    if (missing.empty()) return;
    request.path = file.real_path;
    workers_.submit(index, std::move(request));
  }

  void finish(Slot& slot, Reply& reply) {
    if (reply.lasting) library_.store(*slot.result.file, slot.missing, reply);
    for (std::size_t i = 0; i < slot.missing.size(); ++i) {
      slot.result.analyses[std::ranges::find(sets_, slot.missing[i]) - sets_.begin()] =
          std::move(reply.analyses[i]);
    }
    slot.result.artist = reply.names.artist;
    slot.result.analysed = true;
    slot.missing.clear();
  }

  static Result summed_up(Result result) {
    if (!result.file->problem.empty()) result.status = Status::error, result.message = result.file->problem;
    for (const auto& analysis : result.analyses) {
      if (analysis.status > result.status || result.message.empty()) result.message = analysis.message;
      result.status = std::max(result.status, analysis.status);
      result.seconds = std::max(result.seconds, analysis.seconds);
    }
    return result;
  }

  std::span<const File> files_;
  Library::Sets sets_;
  Library& library_;
  const Settings& settings_;
  Workers workers_;
  std::deque<Slot> slots_;  ///< for the files from first_ on
  std::size_t first_ = 0;
};

}  // namespace

void analyse(std::span<const File> files, Library::Sets sets, Library& library, const Settings& settings,
             const std::function<void(std::vector<Result>)>& take) {
  Analyser(files, sets, library, settings).run(take);
}

void analyse_paths(const std::vector<std::string>& paths, Library::Sets sets, const Settings& settings,
                   const std::function<void(Result&)>& take) {
  std::vector<File> files;
  Describer describe;
  for (const auto& path : paths) {
    auto& file = files.emplace_back(describe(path));
    if (file.problem.empty() && file.medium != sets[0]->medium()) {
      file.problem = std::string(sets[0]->name) + " features are not for " +
                     (file.medium == features::Medium::midi ? "MIDI" : "audio");
    }
  }
  Library library(settings);
  analyse(files, sets, library, settings,
          [&](std::vector<Result> results) { std::ranges::for_each(results, take); });
}

}  // namespace earmark::library
