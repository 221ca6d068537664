#include "library/library.hpp"

#include <xxhash.h>

#include <algorithm>

#include "library/released.hpp"

// The columns that analysed_in reads, and then those of the analysis whose key is the first parameter.
#define SELECT_TRACKS                                                                                  \
  "SELECT tracks.recording, id, path, number, start, end, audio, midi, sheet, remark, artist, title, " \
  "album, "                                                                                            \
  "genre, bpm_tag, key_tag, unlisted_at, status, message, seconds, data FROM tracks "                  \
  "LEFT JOIN analyses ON analyses.recording = tracks.recording AND features = ? "

namespace earmark::library {
namespace {

using features::Medium;

constexpr int recording_column = 0;
constexpr int unlisted_column = 16;
constexpr int first_analysis_column = 17;

Analysed analysed_in(const Database::Rows& row, std::size_t sets) {
  Analysed analysed;
  auto& track = analysed.track;
  track.id = row.integer(1);
  track.path = row.bytes(2);
  track.number = static_cast<int>(row.integer(3));
  if (track.number != 0) {
    track.start = row.real(4);
    analysed.end = row.real(5);
    track.cue_sheet = row.bytes(8);
  }
  track.recording = row.integer(6);
  analysed.medium = row.integer(7) != 0 ? Medium::midi : Medium::audio;
  track.message = row.bytes(9);
  track.has_cue_sheet = track.number != 0 || !track.message.empty();
  track.artist = row.bytes(10);
  track.title = row.bytes(11);
  track.album = row.bytes(12);
  track.genre_tag = row.bytes(13);
  track.bpm_tag = row.bytes(14);
  track.key_tag = row.bytes(15);
  analysed.analyses.resize(sets);
  return analysed;
}

std::vector<std::string> texts_in(Database::Rows rows) {
  std::vector<std::string> texts;
  while (rows.next()) texts.emplace_back(rows.bytes(0));
  return texts;
}

}  // namespace

Library::Library(const Settings& settings) : database_(open_library(settings)), whole_(settings.whole) {
  database_->run(
      "PRAGMA synchronous = NORMAL");  // a power cut may lose the last analyses, but never the file
}

bool Library::is_empty() { return !database_->query("SELECT 1 FROM recordings").next(); }

std::string Library::first_key(Sets sets) const {
  return sets.empty() ? "" : Analyses::key_of(*sets[0], whole_);
}

/// The first set's comes with the track's row, which saves a query for each track.
std::optional<features::Analysis> Library::analysis_for(const Database::Rows& row, Sets sets,
                                                        std::size_t set) {
  if (set == 0) return Analyses::in_row(row, first_analysis_column, *sets[0]);
  return analyses_.find(row.integer(recording_column), *sets[set], Analyses::key_of(*sets[set], whole_));
}

Library::Known Library::tracks_in(const File& file, Sets sets) {
  const auto& stamp = file.stamp;
  std::vector<Analysed> tracks;
  bool is_unlisted = false;
  for (auto row = database_->query(
           SELECT_TRACKS "WHERE path = ? AND (size, modified, changed, inode, device) = (?, ?, ?, ?, ?) "
                         "AND sheet_digest = ? AND bytes IS NULL AND bpm_tag NOTNULL",
           first_key(sets), Blob{file.real_path}, stamp.size, stamp.modified, stamp.changed, stamp.inode,
           stamp.device, digest_of(file.division.get()));
       row.next();) {
    auto& analysed = tracks.emplace_back(analysed_in(row, sets.size()));
    is_unlisted |= row.integer(unlisted_column) != 0;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (sets[i]->medium() == file.medium) analysed.analyses[i] = analysis_for(row, sets, i);
    }
  }
  std::ranges::sort(tracks, {}, [](const Analysed& analysed) { return analysed.track.start; });
  return {.tracks = std::move(tracks), .is_unlisted = is_unlisted};
}

void Library::list_again(const File& file) {
  database_->run("UPDATE tracks SET unlisted_at = NULL WHERE path = ?", Blob{file.real_path});
}

void Library::adopt_released(const File& file, std::int64_t recording) {
  adopt_released_analyses(*database_, file, recording);
}

void Library::recall(const File& file, std::span<Analysed> tracks, Sets sets) {
  for (auto& analysed : tracks) {
    auto row = database_->query("SELECT id FROM recordings WHERE fingerprint = ?", fingerprint_of(analysed));
    if (!row.next()) continue;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (sets[i]->medium() != file.medium) continue;
      auto analysis = analyses_.find(row.integer(0), *sets[i], Analyses::key_of(*sets[i], whole_));
      if (analysis && analysis->message.empty()) analysed.analyses[i] = std::move(analysis);
    }
  }
}

void Library::store(const std::optional<Arrival>& arrival, std::span<Analysed> tracks, Sets sets,
                    std::span<const Fresh> fresh, Listing listing) {
  database_->transaction([&] {
    if (arrival) places_.put(*arrival, tracks, listing);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
      for (const auto set : fresh[i]) {
        analyses_.store(tracks[i].track.id, Analyses::key_of(*sets[set], whole_),
                        tracks[i].analyses[set].value());
      }
    }
  });
}

void Library::keep_after_retag(const std::string& real_path, const os::Stamp& before, const Retagged& tags) {
  const auto after = os::Stamp::of(real_path);
  if (!after) return;
  database_->run(
      "UPDATE tracks SET size = ?, modified = ?, changed = ?, inode = ?, genre = ?, "
      "bpm_tag = iif(number = 0, ?, ''), key_tag = iif(number = 0, ?, '') "
      "WHERE path = ? AND (size, modified, changed) = (?, ?, ?)",
      after->size, after->modified, after->changed, after->inode, tags.genre, tags.bpm, tags.key,
      Blob{real_path}, before.size, before.modified, before.changed);
}

void Library::forget_missing(const Walk& walk) {
  const auto missing = places_.missing_after(walk);
  if (missing.empty() && !places_.has_expired()) return;
  database_->transaction([&] {
    for (const auto& path : missing) places_.set_aside(path);
    places_.expire();
  });
}

std::size_t Library::forget(const std::string& real_path) {
  std::size_t count = 0;
  database_->transaction([&] {
    count = places_.set_aside_below(real_path);
    if (count == 0) count = places_.unlist_entries(real_path);
  });
  return count;
}

void Library::for_each(Sets sets, const std::function<void(Analysed&)>& visit) {
  auto rows = database_->query(SELECT_TRACKS "WHERE unlisted_at IS NULL ORDER BY id", first_key(sets));
  visit_rows(rows, sets, visit);
}

std::optional<Analysed> Library::track(TrackId id, Sets sets) {
  std::optional<Analysed> found;
  auto rows = database_->query(SELECT_TRACKS "WHERE id = ? AND unlisted_at IS NULL", first_key(sets), id);
  visit_rows(rows, sets, [&](Analysed& analysed) { found = std::move(analysed); });
  return found;
}

std::vector<Analysed> Library::tracks(std::span<const TrackId> ids, Sets sets) {
  std::vector<Analysed> found;
  reading([&] {
    for (const auto id : ids) {
      if (auto analysed = track(id, sets)) found.push_back(std::move(*analysed));
    }
  });
  return found;
}

void Library::visit_rows(Database::Rows& rows, Sets sets, const std::function<void(Analysed&)>& visit) {
  while (rows.next()) {
    const auto recording = rows.integer(recording_column);
    auto analysed = analysed_in(rows, sets.size());
    bool has_any = false;
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (sets[i]->medium() != analysed.medium) continue;
      auto& analysis = analysed.analyses[i] = analysis_for(rows, sets, i);
      analysed.is_whole = analysis ? whole_ : !whole_;
      if (!analysis) analysis = analyses_.find(recording, *sets[i], Analyses::key_of(*sets[i], !whole_));
      has_any |= analysis.has_value();
    }
    // Its status and length are known even if it has none of these sets.
    if (!has_any && !analysed.analyses.emplace_back(analyses_.find_any(recording))) continue;
    analysed.sum_up();
    analysed.analyses.resize(sets.size());
    visit(analysed);
  }
}

void Library::for_each_values(const features::FeatureSet& set,
                              const std::function<void(TrackId, std::span<const float>)>& visit) {
  for_each_analysis(set, [&](TrackId id, const features::Analysis& analysis) { visit(id, analysis.dense); });
}

void Library::for_each_analysis(const features::FeatureSet& set,
                                const std::function<void(TrackId, const features::Analysis&)>& visit) {
  auto row = database_->query(
      "SELECT id, tracks.recording, status, message, seconds, data FROM tracks LEFT JOIN analyses "
      "ON analyses.recording = tracks.recording AND features = ? WHERE unlisted_at IS NULL ORDER BY id",
      Analyses::key_of(set, whole_));
  const auto other_key = Analyses::key_of(set, !whole_);
  while (row.next()) {
    auto analysis = Analyses::in_row(row, 2, set);
    if (!analysis) analysis = analyses_.find(row.integer(1), set, other_key);
    if (analysis && analysis->status == Status::ok) visit(row.integer(0), *analysis);
  }
}

std::vector<std::pair<TrackId, std::uint64_t>> Library::revisions() {
  std::vector<std::pair<TrackId, std::uint64_t>> found;
  auto row = database_->query(
      "SELECT id, path, changed, modified, size, sheet_digest, "
      "(SELECT max(rowid) FROM analyses WHERE analyses.recording = tracks.recording) "
      "FROM tracks WHERE unlisted_at IS NULL ORDER BY id");
  while (row.next()) {
    const auto path = row.bytes(1);
    const std::int64_t numbers[] = {row.integer(2), row.integer(3), row.integer(4), row.integer(5),
                                    row.integer(6)};
    found.emplace_back(row.integer(0), XXH64(path.data(), path.size(), XXH64(numbers, sizeof numbers, 0)));
  }
  return found;
}

std::int64_t Library::outside_revision() {
  auto row = database_->query("PRAGMA data_version");
  row.next();
  return row.integer(0);
}

void Library::for_each_audio_track(const std::function<void(const Listed&)>& visit) {
  auto row = database_->query(
      "SELECT tracks.id, fingerprint, path, artist, album, genre FROM tracks CROSS JOIN recordings "
      "ON recordings.id = recording WHERE unlisted_at IS NULL AND NOT midi ORDER BY tracks.id");
  while (row.next()) {
    visit({.id = row.integer(0),
           .fingerprint = row.integer(1),
           .path = row.bytes(2),
           .artist = row.bytes(3),
           .album = row.bytes(4),
           .genre_tag = row.bytes(5)});
  }
}

Arrival Library::file_of(TrackId id) {
  auto row = database_->query(
      "SELECT path, size, modified, changed, inode, device, sheet_digest, bytes, bpm_tag NOTNULL "
      "FROM tracks WHERE id = ?",
      id);
  if (!row.next()) return {};
  return {.real_path = std::string(row.bytes(0)),
          .stamp = stamp_in(row, 1),
          .sheet_digest = row.integer(6),
          .released_fingerprint = row.integer(7),
          .has_all_tags = row.integer(8) != 0};
}

std::vector<std::string> Library::paths_of(std::int64_t recording) {
  return texts_in(
      database_->query("SELECT path FROM recordings JOIN tracks ON recording = recordings.id WHERE "
                       "fingerprint = ? AND path NOTNULL",
                       recording));
}

std::vector<std::string> Library::paths() {
  return texts_in(database_->query("SELECT DISTINCT path FROM tracks WHERE path NOTNULL"));
}

}  // namespace earmark::library
