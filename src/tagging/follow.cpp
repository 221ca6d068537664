#include "tagging/follow.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "base/parallel.hpp"
#include "library/library.hpp"
#include "os/entries.hpp"
#include "os/folders.hpp"
#include "os/replacing.hpp"
#include "tagfile/recording.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;

/// Opens the library when it is first asked. One that is absent or cannot be read knows of no paths.
class LibraryIfAny {
 public:
  explicit LibraryIfAny(const Settings& settings) : settings_(settings) {}

  /// Gives the answer, or else an empty one.
  auto ask(auto question) {
    std::invoke_result_t<decltype(question), library::Library&> answer{};
    failure_of([&] {
      if (!library_ && !os::is_missing(library::library_path(settings_))) library_.emplace(settings_);
      if (library_) answer = question(*library_);
    });
    return answer;
  }

 private:
  const Settings& settings_;
  std::optional<library::Library> library_;
};

/// How well a candidate matches a sought file. Each member outweighs all that follow it.
struct Evidence {
  bool is_same_file = false;      ///< renamed or edited in place, and not a copy
  bool has_a_known_path = false;  ///< that of this file or of a twin. So a backup is not taken for it.
  bool fits = false;
  bool has_same_names = false;
  std::ptrdiff_t shared_parts = 0;  ///< at the ends of the two paths

  auto operator<=>(const Evidence&) const = default;
};

std::ptrdiff_t shared_parts(const fs::path& one, const fs::path& other) {
  const auto& text = one.native();
  const auto differs =
      std::mismatch(text.rbegin(), text.rend(), other.native().rbegin(), other.native().rend()).first;
  return std::count(text.rbegin(), differs, '/') + (one == other ? 1 : 0);
}

/// The sought files with one key that are not plainly where they were, and the files that they may be.
class Group {
 public:
  Group(std::span<const Sought> sought, const Search& search) : sought_(sought), search_(search) {}

  std::vector<std::size_t> members;  ///< indices of the sought files
  std::set<fs::path> known_paths;    ///< of sought files, where the key is now
  std::set<fs::path> other_paths;    ///< the places of the search that are no sought file's
  /// Whether no scan has found that the file has left a place where it no longer is. It may then be on a
  /// drive that is unplugged, or have moved unseen, and so a copy may be its backup.
  bool is_out_of_date = false;

  /// Pairs files with candidates, the best evidence first.
  void settle(std::span<Whereabouts> found) {
    for (const auto& path : known_paths) add_candidate(path);
    for (const auto& path : other_paths) {
      if (!add_candidate(path)) is_out_of_date = true;
    }

    std::map<Evidence, std::vector<Pair>, std::greater<>> ranked;
    for (const auto member : members) {
      for (std::size_t i = 0; i < candidates_.size(); ++i) {
        const auto evidence = evidence_for(member, candidates_[i]);
        if (!evidence) continue;
        if (is_out_of_date && !evidence->is_same_file && !evidence->has_a_known_path) {
          found[member].problem = fmt::format(
              "it is no longer there, and {} may be only a backup; if that is the file now, scan the old and "
              "the new folder, or have the library forget a drive that is gone",
              candidates_[i].path.native());
        } else {
          ranked[*evidence].push_back({.member = member, .candidate = i});
        }
      }
    }
    for (auto& [evidence, pairs] : ranked) settle_equals(pairs, found);
  }

 private:
  struct Pair {
    std::size_t member, candidate;
  };

  /// False if the path has no file with the key.
  bool add_candidate(const fs::path& path) {
    const auto count = candidates_.size();
    failure_of([&] {
      const tagfile::Source file(path);
      if (search_.key_of(path, file) != sought_[members.front()].key) return;
      auto tags = tagfile::read(file);
      const auto marks = Marks::of(file, tags);
      candidates_.push_back({.path = path, .marks = marks, .tags = std::move(tags)});
    });
    return candidates_.size() > count;
  }

  std::optional<Evidence> evidence_for(std::size_t member, const Candidate& candidate) const {
    const auto& file = sought_[member];
    const Evidence evidence{.is_same_file = candidate.marks.file_id == file.marks.file_id,
                            .has_a_known_path = known_paths.contains(candidate.path),
                            .fits = search_.fits(member, candidate),
                            .has_same_names = candidate.marks.names == file.marks.names,
                            .shared_parts = shared_parts(file.path, candidate.path)};
    if (evidence.is_same_file || candidate.path.native() == file.path) return evidence;
    if (!evidence.fits || search_.is_another(member, candidate)) return {};
    return evidence;
  }

  /// Of pairs with equal evidence, takes those where a wrong choice could make no difference.
  void settle_equals(std::vector<Pair>& pairs, std::span<Whereabouts> found) {
    const auto is_closed = [&](const Pair& pair) {
      return settled_.contains(pair.member) || taken_.contains(pair.candidate);
    };
    std::erase_if(pairs, is_closed);
    std::map<std::size_t, std::vector<std::size_t>> choices;  // by member
    std::map<std::size_t, std::vector<std::size_t>> rivals;   // by candidate
    for (const auto& pair : pairs) {
      choices[pair.member].push_back(pair.candidate);
      rivals[pair.candidate].push_back(pair.member);
    }
    for (const auto& pair : pairs) {
      if (is_closed(pair)) continue;
      const auto& its_choices = choices[pair.member];
      const auto& its_rivals = rivals[pair.candidate];
      const auto is_alike = [&](std::size_t rival) { return search_.are_alike(pair.member, rival); };
      const auto& path = candidates_[pair.candidate].path;
      settled_.insert(pair.member);
      if (its_choices.size() > its_rivals.size()) {
        found[pair.member].problem =
            fmt::format("it has moved, and may be {} or {}; have the library forget the one that it is not",
                        candidates_[its_choices[0]].path.native(), candidates_[its_choices[1]].path.native());
      } else if (!std::ranges::all_of(its_rivals, is_alike)) {
        found[pair.member].problem = fmt::format(
            "it has moved, and {} may be it or a copy that had other tags; move them back", path.native());
      } else {
        found[pair.member] = {.path = path};
        taken_.insert(pair.candidate);
      }
    }
  }

  std::span<const Sought> sought_;
  const Search& search_;
  std::vector<Candidate> candidates_;
  std::set<std::size_t> settled_, taken_;
};

/// What is now at the path of a sought file.
struct Occupant {
  std::optional<std::int64_t> key;
  bool needs_no_search = false;
};

Occupant occupant_of(const Sought& sought, const Search& search) {
  if (sought.is_known_there) return {.key = sought.key, .needs_no_search = true};
  Occupant occupant;
  const auto failure = failure_of([&] {
    const tagfile::Source file(sought.path);
    occupant.key = search.key_of(sought.path, file);
    const auto id = sought.marks.file_id;
    occupant.needs_no_search =
        occupant.key == sought.key && (id == 0 || id == os::file_id(file.descriptor()));
  });
  if (failure)
    occupant.needs_no_search = !os::is_missing(sought.path);  // the next attempt to read it says why
  return occupant;
}

}  // namespace

std::vector<std::string> library_paths(const Settings& settings) {
  return LibraryIfAny(settings).ask([](library::Library& library) { return library.paths(); });
}

void recall_recordings(std::span<Sighting> files, const Settings& settings) {
  LibraryIfAny(settings).ask([&](library::Library& library) {
    library.reading([&] {
      for (auto& file : files) {
        if (!file.stamp) continue;
        const auto tracks = library.tracks_in({.real_path = file.path, .stamp = *file.stamp}, {}).tracks;
        if (!tracks.empty()) file.recording = tracks[0].track.recording;
      }
    });
    return true;
  });
}

Marks Marks::of(const tagfile::Source& file, const tagfile::Tags& tags) {
  const auto names = tagfile::joined({tagfile::joined(tags.values("TITLE")), tags.artist, tags.album}, "\n");
  return {.file_id = os::file_id(file.descriptor()),
          .names = static_cast<std::int64_t>(XXH3_64bits(names.data(), names.size()))};
}

Search search_by_recording(const Settings& settings) {
  const auto places_of = [source = std::make_shared<LibraryIfAny>(settings)](std::int64_t recording) {
    return source->ask([&](library::Library& library) { return library.paths_of(recording); });
  };
  return {.key_of = [](const fs::path&, const tagfile::Source& file) { return tagfile::recording_of(file); },
          .places_of = places_of};
}

std::vector<Whereabouts> follow(std::span<const Sought> sought, const Search& search,
                                const Settings& settings) {
  constexpr auto task = "Finding files";
  std::vector<Occupant> occupants(sought.size());
  parallel_with_progress(sought.size(), task, settings,
                         [&](std::size_t i) { occupants[i] = occupant_of(sought[i], search); });

  std::vector<Whereabouts> found;
  std::map<std::int64_t, Group> groups;  // by key
  for (std::size_t i = 0; i < sought.size(); ++i) {
    found.push_back({.path = sought[i].path});
    if (occupants[i].needs_no_search) continue;
    found[i].problem = fmt::format("{}; if it has moved, scan its new folder",
                                   occupants[i].key ? "another file has its name" : "it is no longer there");
    groups.try_emplace(sought[i].key, sought, search).first->second.members.push_back(i);
  }
  if (groups.empty()) return found;

  std::map<std::string_view, std::optional<std::int64_t>> keys_by_path;
  for (std::size_t i = 0; i < sought.size(); ++i) {
    const auto& [key, needs_no_search] = occupants[i];
    keys_by_path[sought[i].path] = key;
    if (!needs_no_search && key && groups.contains(*key)) groups.at(*key).known_paths.insert(sought[i].path);
  }

  std::vector<Group*> open;
  for (auto& [key, group] : groups) {
    settings.progress({.task = task, .done = open.size(), .total = groups.size()});
    for (const auto& place : search.places_of(key)) {
      const auto path = os::real_path(place);
      const auto now = keys_by_path.find(path.native());
      if (now == keys_by_path.end()) {
        group.other_paths.insert(path);
      } else if (now->second != key) {
        group.is_out_of_date = true;
      }
    }
    open.push_back(&group);
  }
  parallel_with_progress(open.size(), task, settings, [&](std::size_t i) { open[i]->settle(found); });
  return found;
}

}  // namespace earmark::tagging
