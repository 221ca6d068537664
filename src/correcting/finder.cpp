#include "correcting/finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/parallel.hpp"
#include "collection/paths.hpp"
#include "earmark/scan.hpp"
#include "earmark/text.hpp"
#include "library/analyse.hpp"
#include "os/folders.hpp"
#include "tagfile/tempo_key.hpp"

namespace earmark::correcting {
namespace {

namespace fs = std::filesystem;
using features::Medium;
using library::Analysed;

constexpr std::string_view midi_refusal = "a MIDI file has no genre, mood, tempo or key to correct";

collection::Answerer answerer_for(Depth depth, const Settings& settings) {
  if (depth == Depth::answers) return {audio_models(), settings, word::Genre::yours};
  return collection::Answerer(depth == Depth::sound ? audio_models() : std::vector<Model>());
}

void append(std::vector<Found>& found, std::vector<Found> more) {
  std::ranges::move(more, std::back_inserter(found));
}

/// Tracks of one album share a key. An album has one title, and lies in one folder or, as discs do, in
/// neighbouring folders under one artist. The entries of a cue sheet need no title.
std::vector<std::string> album_keys(const Track& track) {
  std::vector<std::string> keys;
  if (track.number != 0) keys.push_back(track.path);
  if (trimmed(track.album).empty()) return keys;
  const auto folder = fs::path(track.path).parent_path();
  keys.push_back(fmt::format("{}\n{}", track.album, folder.native()));
  if (!track.artist.empty()) {
    keys.push_back(fmt::format("{}\n{}\n{}", track.album, folder.parent_path().native(), track.artist));
  }
  return keys;
}

}  // namespace

Finder::Finder(const Settings& settings, library::Library& library, Depth depth,
               std::vector<std::string>& failures)
    : settings_(settings),
      library_(library),
      depth_(depth),
      failures_(failures),
      answerer_(answerer_for(depth, settings)) {}

std::vector<Found> Finder::find(const Selection& selection) {
  auto found = find_in(files_at(selection.paths));
  append(found, find_by_id(selection.ids));
  if (selection.albums) append(found, find_by_id(album_mates(found)));
  return found;
}

std::vector<Found> Finder::find_all() {
  const collection::Excludes excludes(settings_);
  std::vector<std::string> names;
  std::size_t missing = 0;
  library_.for_each({}, [&](const Analysed& analysed) {
    const auto& track = analysed.track;
    if (analysed.medium != Medium::audio || track.status != Status::ok || excludes.match(track.path)) return;
    if (collection::is_there(track.path)) {
      names.push_back(name_of(track));
    } else {
      ++missing;
    }
  });
  if (missing > 0)
    settings_.notice(fmt::format("The files of {} of the library's tracks are not there.", missing));
  std::ranges::sort(names);  // so that each folder is looked at once
  return find_by_name(names);
}

std::vector<library::File> Finder::files_at(const std::vector<fs::path>& paths) {
  if (paths.empty()) return {};
  auto files = library::walk(paths, settings_).files;
  std::erase_if(files, [&](const library::File& file) {
    if (file.medium != Medium::midi) return false;
    if (std::ranges::count(paths, fs::path(file.path)) > 0)
      failures_.push_back(fmt::format("{}: {}", file.path, midi_refusal));
    return true;
  });
  return files;
}

std::vector<Found> Finder::find_in(std::span<const library::File> files) {
  std::vector<Found> found;
  if (files.empty()) return found;
  const bool hears = depth_ != Depth::identity;
  const auto listing = hears ? library::Listing::listed : library::Listing::passing;
  library::analyse(files, hears ? answerer_.sets() : library::Sets(), library_, listing, settings_,
                   [&](std::vector<Analysed> run) {
                     const auto first = found.size();
                     add(run, found);
                     for (auto& one : std::span(found).subspan(first))
                       one.track.path = files[one.file].real_path;
                   });
  return found;
}

std::vector<Found> Finder::find_by_name(const std::vector<std::string>& names) {
  std::vector<library::File> files;
  std::ranges::transform(names, std::back_inserter(files), library::Describer());
  return find_in(files);
}

std::vector<Found> Finder::find_by_id(std::span<const TrackId> ids) {
  std::vector<Found> found;
  std::vector<std::string> names;  // of tracks from a library of format 1, whose recordings are not known yet
  for (const auto id : ids) {
    auto analysed = library_.track(id, depth_ == Depth::answers ? answerer_.sets() : library::Sets());
    if (!analysed) {
      failures_.push_back(fmt::format("the library has no track {}", id));
    } else if (analysed->medium == Medium::midi) {
      failures_.push_back(fmt::format("{}: {}", analysed->track.path, midi_refusal));
    } else if (analysed->track.recording == 0) {
      names.push_back(name_of(analysed->track));
    } else {
      add({&*analysed, 1}, found);
    }
  }
  append(found, find_by_name(names));
  return found;
}

void Finder::add(std::span<Analysed> tracks, std::vector<Found>& found) {
  if (depth_ == Depth::answers) answerer_.answer(tracks);
  for (auto& analysed : tracks) {
    auto& track = analysed.track;
    if (track.status == Status::error) {
      failures_.push_back(name_of(track) + ": " + cause_of(track));
    } else if (track.status != Status::ok) {
      settings_.notice(fmt::format("{}: passed over, as {}", name_of(track), cause_of(track)));
    } else if (track.recording != 0) {
      const auto recording = library::fingerprint_of(analysed);
      found.push_back({.recording = recording, .track = std::move(track), .file = analysed.file});
    }
  }
}

std::vector<TrackId> Finder::album_mates(std::span<const Found> tracks) {
  std::set<std::string> albums;
  std::set<TrackId> known;
  for (const auto& [recording, track, file] : tracks) {
    const auto keys = album_keys(track);
    if (keys.empty()) failures_.push_back(name_of(track) + ": it has no album tag, so it is taken alone");
    albums.insert(keys.begin(), keys.end());
    known.insert(track.id);
  }
  std::vector<TrackId> mates;
  library_.for_each({}, [&](const Analysed& analysed) {
    const auto is_wanted = [&](const std::string& key) { return albums.contains(key); };
    if (!known.contains(analysed.track.id) && std::ranges::any_of(album_keys(analysed.track), is_wanted)) {
      mates.push_back(analysed.track.id);
    }
  });
  return mates;
}

std::vector<std::optional<tagfile::Tags>> Finder::tags_of(std::span<const Found> tracks) const {
  std::vector<std::optional<tagfile::Tags>> tags(tracks.size());
  parallel_with_progress(tracks.size(), "Reading tags", settings_, [&](std::size_t i) {
    const auto& track = tracks[i].track;
    if (track.number != 0) {
      tags[i] = {.fields = {{"GENRE", {track.genre_tag}}}};  // the sheet's, which Earmark never writes
      return;
    }
    failure_of([&] {
      const auto all = tagfile::read(track.path);
      auto& fields = tags[i].emplace().fields;
      for (const auto part : word::parts) {
        const std::string field(field_of(part));
        auto values = all.values(field);
        for (const auto& name : tagfile::other_names_of(field))
          std::ranges::move(all.values(name), std::back_inserter(values));
        if (!values.empty()) fields[field] = std::move(values);
      }
      if (const auto note = tagfile::provenance_of("GENRE"); all.fields.contains(note))
        fields[note] = all.values(note);
    });
  });
  return tags;
}

}  // namespace earmark::correcting
