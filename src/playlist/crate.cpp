#include "playlist/crate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "earmark/error.hpp"
#include "library/analyse.hpp"
#include "library/kinds.hpp"
#include "playlist/cue.hpp"
#include "playlist/read_m3u.hpp"

namespace earmark::playlist {
namespace {

namespace fs = std::filesystem;
using collection::Analysed;

/// The files to hear, and the entry that each is for.
struct Files {
  std::vector<library::File> files;
  std::vector<std::size_t> entries;
};

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

Files files_of(const std::vector<Listed>& entries, const Settings& settings) {
  Files all;
  library::Describer describe;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto& entry = entries[i];
    if (!entry.problem.empty()) {
      all.files.push_back({.path = entry.name, .problem = entry.problem});
    } else if (is_folder(entry.name) || library::is_cue_sheet(entry.name)) {
      const fs::path path = entry.name;
      std::ranges::move(library::walk({&path, 1}, settings).files, std::back_inserter(all.files));
    } else {
      all.files.push_back(describe(entry.name));
    }
    all.entries.resize(all.files.size(), i);
  }
  return all;
}

/// Of all the tracks in an entry's files, the one that it names, if it names one.
std::span<Analysed> meant_by(const Listed& entry, std::span<Analysed> tracks) {
  constexpr double same_time = 0.5;  // seconds
  if (entry.place > 0) return tracks.subspan(entry.place - 1, 1);
  for (auto& analysed : tracks) {
    if (entry.start && std::abs(analysed.track.start - *entry.start) < same_time) return {&analysed, 1};
  }
  return tracks;
}

/// For an entry that names a track beyond the last of its cue sheet.
Analysed missing_track(const Listed& entry, const collection::Answerer& answerer) {
  Analysed missing;
  missing.track.path = mpd_path_of(entry.name, entry.place);
  missing.track.status = Status::error;
  missing.track.message = "its cue sheet has no such track";
  missing.analyses.resize(answerer.sets().size());
  answerer.answer({&missing, 1});
  return missing;
}

std::vector<Analysed> hear_entries(const std::vector<Listed>& entries, library::Library& library,
                                   const collection::Answerer& answerer, const Settings& settings) {
  const auto all = files_of(entries, settings);
  std::vector<std::vector<Analysed>> by_entry(entries.size());
  const auto take = [&](std::vector<Analysed> run) {
    answerer.answer(run);
    for (auto& analysed : run) {
      const auto& file = all.files[analysed.file];
      if (!file.real_path.empty()) analysed.track.path = file.real_path;
      by_entry[all.entries[analysed.file]].push_back(std::move(analysed));
    }
  };
  library::analyse(all.files, answerer.sets(), library, library::Listing::passing, settings, take);

  std::vector<Analysed> crate;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].place > std::ssize(by_entry[i])) {
      crate.push_back(missing_track(entries[i], answerer));
    } else {
      std::ranges::move(meant_by(entries[i], by_entry[i]), std::back_inserter(crate));
    }
  }
  return crate;
}

}  // namespace

std::vector<Analysed> hear_crate(const PlaylistRequest& request, library::Library& library,
                                 const collection::Answerer& answerer, const Settings& settings) {
  std::vector<Analysed> crate;
  if (!request.from.empty()) {
    const Listed folder{.name = fs::absolute(request.from)};
    crate = hear_entries(is_folder(request.from) ? std::vector{folder} : read_m3u(request), library, answerer,
                         settings);
    if (crate.empty()) throw Error(request.from.native() + ": it holds no tracks");
  }
  const auto first_stored = crate.size();
  library.reading([&] {
    for (const auto id : request.tracks) {
      auto stored = library.track(id, answerer.sets());
      if (!stored) throw Error(fmt::format("the library has no track {}", id));
      crate.push_back(std::move(*stored));
    }
  });
  answerer.answer(std::span(crate).subspan(first_stored));
  return crate;
}

}  // namespace earmark::playlist
