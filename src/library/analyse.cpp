#include "library/analyse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "features/groove.hpp"
#include "features/musicnn.hpp"
#include "library/workers.hpp"

namespace earmark::library {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_waiting = 512;  // files held in memory behind a slow one

/// One track for the file, or one for each entry of its cue sheet.
std::vector<Analysed> tracks_in(const File& file, const Contents& contents, std::size_t sets) {
  const auto& division = contents.division;
  Analysed whole{.track = {.artist = contents.artist,
                           .title = contents.title,
                           .album = contents.album,
                           .genre_tag = contents.genre,
                           .has_cue_sheet = !division.entries.empty() || !division.problem.empty(),
                           .recording = contents.recording},
                 .medium = file.medium};
  whole.analyses.resize(sets);
  if (!division.problem.empty()) {
    whole.track.message = "taken as one track, as its cue sheet cannot be followed: " + division.problem;
  }
  if (division.entries.empty() || file.undivided) {
    whole.track.bpm_tag = contents.bpm;  // one tempo and key cannot be those of several tracks
    whole.track.key_tag = contents.key;
    return {whole};
  }

  std::vector<Analysed> tracks;
  for (const auto& entry : division.entries) {
    auto& analysed = tracks.emplace_back(whole);
    auto& track = analysed.track;
    analysed.end = entry.end;
    track.number = entry.number;
    track.start = entry.start;
    track.cue_sheet = division.sheet;
    track.title = entry.title;
    if (!entry.artist.empty()) track.artist = entry.artist;
    if (!division.album.empty()) track.album = division.album;
    if (!division.genre.empty()) track.genre_tag = division.genre;
  }
  return tracks;
}

Analysed failure(const File& file, std::string cause) {
  return {.track = {.status = Status::error, .message = std::move(cause), .number = file.entry},
          .medium = file.medium};
}

bool is_wanted(const Analysed& analysed, const File& file) {
  return file.entry == 0 || file.entry == analysed.track.number;
}

/// Groove features cost little beside musicnn ones, so they are kept too, and a scan need not decode again.
std::vector<const features::FeatureSet*> with_extra(Sets sets) {
  std::vector all(sets.begin(), sets.end());
  if (all == std::vector{&features::musicnn}) all.push_back(&features::groove);
  return all;
}

class Analyser {
 public:
  Analyser(std::span<const File> files, Sets sets, Library& library, Listing listing,
           const Settings& settings)
      : files_(files),
        sets_(sets),
        all_sets_(with_extra(sets)),
        library_(library),
        listing_(listing),
        settings_(settings),
        may_recall_(!settings.rescan && !library.is_empty()),
        workers_(settings.jobs) {}

  void run(const std::function<void(std::vector<Analysed>)>& take) {
    while (first_ < files_.size()) {
      submit_queue();
      begin_run();
      store_finished();  // only now, so that no worker waits for the disk
      settings_.progress({"Listening", first_, files_.size()});

      std::vector<Analysed> run;
      while (!slots_.empty() && slots_.front().open_requests == 0) finish_first(run);
      if (!run.empty()) take(std::move(run));
      if (!workers_.are_busy()) continue;
      for (auto& [ticket, reply] : workers_.collect(can_begin() ? 0ms : 100ms)) receive(ticket, reply);
    }
  }

 private:
  /// A file that has been begun.
  struct Slot {
    std::vector<Analysed> tracks;       ///< none until it is known what the file holds
    std::vector<Library::Fresh> fresh;  ///< for each track, the sets that are asked of a worker
    std::optional<Arrival> arrival;     ///< if it is new or has changed
    int open_requests = 0;
    bool is_lasting = true;  ///< false if nothing of it is to be stored
  };

  Slot& slot_of(std::size_t index) { return slots_[index - first_]; }

  bool can_begin() const {
    const bool has_more = first_ + slots_.size() < files_.size();
    return has_more && slots_.size() < most_waiting && queue_.empty() && workers_.have_room();
  }

  void begin_run() {
    library_.reading([&] {
      for (std::size_t i = 0; i < longest_run && can_begin(); ++i) begin(first_ + slots_.size());
    });
    for (const auto index : std::exchange(unlisted_, {})) library_.list_again(files_[index]);
  }

  void begin(std::size_t index) {
    const auto& file = files_[index];
    auto& slot = slots_.emplace_back();
    if (!file.problem.empty()) return slot.tracks.push_back(failure(file, file.problem));

    if (!settings_.rescan) {
      auto known = library_.tracks_in(file, sets_);
      slot.tracks = std::move(known.tracks);
      if (known.is_unlisted && listing_ == Listing::listed) unlisted_.push_back(index);
    }
    if (file.undivided && slot.tracks.size() > 1) slot.tracks.clear();
    if (slot.tracks.empty()) {
      auto request = request_for(file);
      request.describe = true;
      if (file.division) request.division = *file.division;
      if (!may_recall_ && file.entry == 0) request.feature_sets = names_of(sets_for(file));
      ask({.file = index}, std::move(request));
    } else {
      ask_for_analyses(index);
    }
    submit_queue();
  }

  Request request_for(const File& file) const {
    return {.path = file.real_path, .stamp = file.stamp, .medium = file.medium, .whole = settings_.whole};
  }

  Library::Fresh sets_for(const File& file) const {
    Library::Fresh places;
    for (std::size_t i = 0; i < all_sets_.size(); ++i) {
      if (all_sets_[i]->medium() == file.medium) places.push_back(i);
    }
    return places;
  }

  /// The sets that a track needs and does not have. An extra one goes with the first.
  Library::Fresh missing_from(const Analysed& analysed, const File& file) const {
    if (!is_wanted(analysed, file)) return {};
    auto missing = sets_for(file);
    const auto has = [&](std::size_t set) {
      return analysed.analyses[set < sets_.size() ? set : 0].has_value();
    };
    std::erase_if(missing, has);
    return missing;
  }

  std::vector<std::string> names_of(const Library::Fresh& places) const {
    std::vector<std::string> names;
    for (const auto place : places) names.emplace_back(all_sets_[place]->name);
    return names;
  }

  void ask_for_analyses(std::size_t index) {
    const auto& file = files_[index];
    auto& slot = slot_of(index);
    for (std::size_t i = 0; i < slot.tracks.size(); ++i) {
      const auto& analysed = slot.tracks[i];
      const auto& missing = slot.fresh.emplace_back(missing_from(analysed, file));
      if (missing.empty()) continue;
      auto request = request_for(file);
      request.recording = analysed.track.recording;
      request.start = analysed.track.start;
      request.end = analysed.end;
      request.feature_sets = names_of(missing);
      ask({.file = index, .track = i}, std::move(request));
    }
  }

  void ask(Ticket ticket, Request request) {
    ++slot_of(ticket.file).open_requests;
    queue_.emplace_back(ticket, std::move(request));
  }

  void submit_queue() {
    for (; !queue_.empty() && workers_.have_room(); queue_.pop_front()) {
      workers_.submit(queue_.front().first, std::move(queue_.front().second));
    }
  }

  void receive(Ticket ticket, Reply& reply) {
    auto& slot = slot_of(ticket.file);
    --slot.open_requests;
    if (reply.kind == Reply::Kind::bad_luck) slot.is_lasting = false;
    if (slot.tracks.empty()) {
      receive_contents(ticket.file, reply);
    } else {
      receive_analyses(slot.tracks[ticket.track], slot.fresh[ticket.track], reply);
    }
    if (slot.open_requests == 0 && slot.is_lasting) finished_.push_back(ticket.file);
  }

  void store_finished() {
    for (const auto index : std::exchange(finished_, {})) {
      auto& slot = slot_of(index);
      library_.store(slot.arrival, slot.tracks, all_sets_, slot.fresh, listing_);
    }
  }

  void receive_contents(std::size_t index, Reply& reply) {
    const auto& file = files_[index];
    auto& slot = slot_of(index);
    const bool is_readable = reply.failure.empty();
    if (!is_readable) reply.contents.division = {};
    if (file.undivided && !reply.contents.division.entries.empty()) slot.is_lasting = false;
    slot.tracks = tracks_in(file, reply.contents, sets_.size());
    slot.arrival = {.real_path = file.real_path,
                    .stamp = file.stamp,
                    .sheet_digest = digest_of(file.division.get()),
                    .is_shared = is_readable};
    if (is_readable && slot.is_lasting) library_.adopt_released(file, reply.contents.recording);
    if (!is_readable || !reply.analyses.empty()) {
      return receive_analyses(slot.tracks[0], slot.fresh.emplace_back(sets_for(file)), reply);
    }
    if (may_recall_) library_.recall(file, slot.tracks, sets_);
    ask_for_analyses(index);
  }

  void receive_analyses(Analysed& analysed, const Library::Fresh& sets, Reply& reply) const {
    analysed.analyses.resize(all_sets_.size());
    if (!reply.failure.empty())
      reply.analyses.assign(sets.size(), {.status = Status::error, .message = reply.failure});
    for (std::size_t i = 0; i < sets.size(); ++i) analysed.analyses[sets[i]] = std::move(reply.analyses[i]);
    analysed.track.analysed = true;
  }

  /// Adds the wanted tracks of the first slot to `run`.
  void finish_first(std::vector<Analysed>& run) {
    const auto& file = files_[first_];
    auto& tracks = slots_.front().tracks;
    for (auto& analysed : tracks) analysed.sum_up();
    const auto is_left = [&](const Analysed& one) {
      return !is_wanted(one, file) && one.track.status != Status::error;
    };
    const auto count = tracks.size();
    if (std::erase_if(tracks, is_left) == count) {
      const auto cause =
          count == 1 ? "no cue sheet divides it" : fmt::format("its cue sheet has only {} tracks", count);
      tracks.push_back(failure(file, cause));
    }
    for (auto& analysed : tracks) {
      analysed.track.path = file.path;
      analysed.file = first_;
      analysed.analyses.resize(sets_.size());
      run.push_back(std::move(analysed));
    }
    slots_.pop_front();
    ++first_;
  }

  std::span<const File> files_;
  Sets sets_;
  std::vector<const features::FeatureSet*>
      all_sets_;  ///< those, and any that is stored but was not asked for
  Library& library_;
  Listing listing_;
  const Settings& settings_;
  bool may_recall_;  ///< whether a new file is worth looking for among the recordings
  Workers workers_;
  std::deque<Slot> slots_;  ///< for the files from first_ on
  std::size_t first_ = 0;
  std::deque<std::pair<Ticket, Request>> queue_;  ///< waiting for a worker
  std::vector<std::size_t> finished_;             ///< files that are yet to be stored
  std::vector<std::size_t> unlisted_;             ///< files that are yet to be listed again
};

}  // namespace

void analyse(std::span<const File> files, Sets sets, Library& library, Listing listing,
             const Settings& settings, const std::function<void(std::vector<Analysed>)>& take) {
  Analyser(files, sets, library, listing, settings).run(take);
}

std::vector<File> files_named(const std::vector<std::string>& names, Sets sets) {
  std::vector<File> files;
  Describer describe;
  for (const auto& name : names) {
    auto& file = files.emplace_back(describe(name));
    if (file.problem.empty() && file.medium != sets[0]->medium()) {
      const auto* kind = file.medium == features::Medium::midi ? "MIDI" : "audio";
      file.problem = fmt::format("{} features are not for {}", sets[0]->name, kind);
    }
  }
  return files;
}

void analyse_paths(const std::vector<std::string>& names, Sets sets, const Settings& settings,
                   const std::function<void(Analysed&)>& take) {
  const auto files = files_named(names, sets);
  Library library(settings);
  analyse(files, sets, library, Listing::listed, settings,
          [&](std::vector<Analysed> run) { std::ranges::for_each(run, take); });
}

}  // namespace earmark::library
