#include "library/places.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "base/path_text.hpp"
#include "os/entries.hpp"

namespace earmark::library {
namespace {

namespace fs = std::filesystem;
using os::is_missing;

constexpr int days_kept = 180;

std::int64_t hash_of(const void* bytes, std::size_t size, std::int64_t seed) {
  return static_cast<std::int64_t>(XXH64(bytes, size, seed));
}

/// The bounds between which the paths below a folder sort, since '0' follows '/'.
struct Below {
  explicit Below(std::string folder) {
    if (folder.ends_with('/')) folder.pop_back();
    first = folder + '/';
    last = folder + '0';
  }

  std::string first;
  std::string last;
};

/// Whether nothing is at the path, while the drive that held it is still there.
bool was_removed(fs::path path, std::int64_t device) {
  if (!is_missing(path)) return false;
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (const auto folder = os::Stamp::of(path)) return folder->device == device;
  }
  return false;
}

/// The highest folder above a file that is on the same device.
fs::path mount_point_of(fs::path path, std::int64_t device) {
  while (path.has_relative_path()) {
    const auto folder = os::Stamp::of(path.parent_path());
    if (!folder || folder->device != device) break;
    path = path.parent_path();
  }
  return path;
}

/// Whether two stamps are of one file, which may have been renamed or mounted anew between them.
bool is_same_file(const os::Stamp& a, const os::Stamp& b) {
  return a.inode == b.inode && a.size == b.size && a.modified == b.modified;
}

/// Whether a file that held the same recording has become this one, and is no mere copy of it.
bool has_moved_here(const std::string& old_path, const os::Stamp& old_stamp, const Arrival& file) {
  if (old_path.empty() || was_removed(old_path, old_stamp.device)) return true;
  if (std::error_code ignored; fs::canonical(old_path, ignored) == file.real_path) return true;  // by a link
  const auto now_there = os::Stamp::of(old_path);
  return is_same_file(old_stamp, file.stamp) && !(now_there && is_same_file(old_stamp, *now_there));
}

}  // namespace

os::Stamp stamp_in(const Database::Rows& row, int first_column) {
  return {.size = row.integer(first_column),
          .modified = row.integer(first_column + 1),
          .changed = row.integer(first_column + 2),
          .inode = row.integer(first_column + 3),
          .device = row.integer(first_column + 4)};
}

std::int64_t digest_of(const Division* division) {
  if (division == nullptr) return 0;
  auto text =
      fmt::format("{}\n{}\n{}\n{}\n", division->sheet, division->album, division->genre, division->problem);
  for (const auto& entry : division->entries) {
    text += fmt::format("{} {} {} {}\n{}\n", entry.number, entry.start, entry.end, entry.artist, entry.title);
  }
  return hash_of(text.data(), text.size(), 0);
}

std::int64_t fingerprint_of(const Analysed& analysed) {
  if (analysed.track.number == 0) return analysed.track.recording;
  const std::array milliseconds{std::llround(1000 * analysed.track.start), std::llround(1000 * analysed.end)};
  return hash_of(milliseconds.data(), sizeof milliseconds, analysed.track.recording);
}

void Places::put(const Arrival& file, std::span<Analysed> tracks, Listing listing) {
  const bool was_listed =
      database_.query("SELECT 1 FROM tracks WHERE path = ? AND unlisted_at IS NULL", Blob{file.real_path})
          .next();
  std::vector<std::int64_t> recordings;
  std::vector<std::optional<Former>> formers;
  for (const auto& analysed : tracks) {
    const auto fingerprint = fingerprint_of(analysed);
    const auto own_fingerprint = hash_of(&file.stamp, sizeof file.stamp, fingerprint);
    recordings.push_back(recording_row(file.is_shared ? fingerprint : own_fingerprint));
    formers.push_back(former_place(recordings.back(), analysed.track.number, file));
  }

  set_aside(file.real_path);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const auto& former = formers[i];
    auto& id = tracks[i].track.id;
    if (former) {
      id = former->id;
      if (former->stamp.device != file.stamp.device && is_same_file(former->stamp, file.stamp)) {
        note_remount(former->stamp.device, file);
      }
    } else {
      id = database_.insert(
          "INSERT INTO tracks (recording, size, modified, changed, inode, device, audio, midi, artist, "
          "title, "
          "album, genre) VALUES (?, 0, 0, 0, 0, 0, 0, 0, '', '', '', '')",
          recordings[i]);
    }
    write(id, file, tracks[i], listing == Listing::listed || was_listed || (former && former->is_listed));
  }
}

std::int64_t Places::recording_row(std::int64_t fingerprint) {
  if (auto row = database_.query("SELECT id FROM recordings WHERE fingerprint = ?", fingerprint);
      row.next()) {
    return row.integer(0);
  }
  return database_.insert("INSERT INTO recordings (fingerprint) VALUES (?)", fingerprint);
}

std::optional<Places::Former> Places::former_place(std::int64_t recording, int number, const Arrival& file) {
  // The likeliest come first. There may be any number of copies, so only a few others are looked at.
  auto row = database_.query(
      "SELECT t.id, path, unlisted_at IS NULL, size, modified, changed, inode, device FROM ("
      "  SELECT id FROM tracks WHERE path = ?3 AND number = ?2 AND +recording = ?1"
      "  UNION ALL SELECT * FROM (SELECT id FROM tracks WHERE recording = ?1 AND inode = ?4 LIMIT 4)"
      "  UNION ALL SELECT * FROM (SELECT id FROM tracks WHERE recording = ?1 LIMIT 4)"
      ") AS candidates CROSS JOIN tracks AS t ON t.id = candidates.id",
      recording, number, Blob{file.real_path}, file.stamp.inode);
  while (row.next()) {
    Former former{.id = row.integer(0),
                  .path = std::string(row.bytes(1)),
                  .stamp = stamp_in(row, 3),
                  .is_listed = row.integer(2) != 0};
    if (former.path == file.real_path || has_moved_here(former.path, former.stamp, file)) return former;
  }
  return {};
}

/// The drive has a new number. Its other files get that too, so that those that have gone can be told from
/// those that are unplugged.
void Places::note_remount(std::int64_t old_device, const Arrival& file) {
  const Below drive(mount_point_of(file.real_path, file.stamp.device));
  database_.run("UPDATE tracks SET device = ? WHERE path > ? AND path < ? AND device = ?", file.stamp.device,
                Blob{drive.first}, Blob{drive.last}, old_device);
}

void Places::write(TrackId id, const Arrival& file, const Analysed& analysed, bool is_listed) {
  const auto& track = analysed.track;
  const auto& stamp = file.stamp;
  database_.run(
      "UPDATE tracks SET path = ?, number = ?, start = ?, end = ?, unlisted_at = iif(?, NULL, "
      "strftime('%s')), "
      "size = ?, modified = ?, changed = ?, inode = ?, device = ?, audio = nullif(?, 0), bytes = ?, midi = "
      "?, "
      "sheet = ?, sheet_digest = ?, remark = ?, artist = ?, title = ?, album = ?, genre = ?, "
      "bpm_tag = iif(?, ?, NULL), key_tag = ? WHERE id = ?",
      Blob{file.real_path}, track.number, track.start, analysed.end, is_listed, stamp.size, stamp.modified,
      stamp.changed, stamp.inode, stamp.device, track.recording, file.released_fingerprint,
      analysed.medium == features::Medium::midi, Blob{track.cue_sheet}, file.sheet_digest, track.message,
      track.artist, track.title, track.album, track.genre_tag, file.has_all_tags, track.bpm_tag,
      track.key_tag, id);
}

std::vector<std::string> Places::missing_after(const Walk& walk) {
  Paths present(walk.files.size());
  for (const auto& file : walk.files) present.insert(file.real_path);
  std::vector<std::string> missing;
  for (const auto& folder : walk.folders) {
    add_missing_below(folder, false, present, missing);
    add_missing_originals(folder, present, missing);
  }
  for (const auto& folder : walk.marked_folders) add_missing_below(folder, true, present, missing);
  return missing;
}

void Places::add_missing_below(const std::string& folder, bool is_marked, const Paths& present,
                               std::vector<std::string>& missing) {
  const Below below(folder);
  auto row = database_.query("SELECT path, id FROM tracks WHERE path > ? AND path < ?", Blob{below.first},
                             Blob{below.last});
  while (row.next()) {
    const auto path = row.bytes(0);
    if (present.contains(path)) continue;
    auto track = database_.query("SELECT device, recording FROM tracks WHERE id = ?", row.integer(1));
    if (!track.next()) continue;
    if (is_marked || was_removed(path, track.integer(0)) ||
        (is_missing(std::string(path)) && has_copy(track.integer(1), present))) {
      missing.emplace_back(path);
    }
  }
}

bool Places::has_copy(std::int64_t recording, const Paths& present) {
  auto row = database_.query("SELECT path FROM tracks WHERE recording = ? LIMIT 20", recording);
  while (row.next()) {
    if (present.contains(row.bytes(0))) return true;
  }
  return false;
}

/// A file elsewhere that is missing, while the folder has its recording, has moved here from a retired disk.
void Places::add_missing_originals(const std::string& folder, const Paths& present,
                                   std::vector<std::string>& missing) {
  const Below below(folder);
  const Blob first{below.first};
  const Blob last{below.last};
  if (!database_.query("SELECT 1 FROM tracks WHERE path < ? OR path > ?", first, last).next()) return;
  auto row = database_.query(
      "SELECT path, recording FROM tracks WHERE NOT (path > ?1 AND path < ?2) "
      "AND recording IN (SELECT recording FROM tracks WHERE path > ?1 AND path < ?2)",
      first, last);
  while (row.next()) {
    const auto path = row.bytes(0);
    if (!present.contains(path) && is_missing(std::string(path)) && has_copy(row.integer(1), present))
      missing.emplace_back(path);
  }
}

void Places::set_aside(std::string_view real_path) {
  database_.run("UPDATE tracks SET path = NULL, unlisted_at = strftime('%s') WHERE path = ?",
                Blob{real_path});
}

std::size_t Places::set_aside_below(const std::string& real_path) {
  const Below below(real_path);
  std::vector<std::string> paths;
  std::size_t listed = 0;
  for (auto row = database_.query(
           "SELECT path, unlisted_at IS NULL FROM tracks WHERE path = ? OR (path > ? AND path < ?)",
           Blob{real_path}, Blob{below.first}, Blob{below.last});
       row.next();) {
    paths.emplace_back(row.bytes(0));
    listed += row.integer(1);
  }
  for (const auto& path : paths) set_aside(path);
  return listed;
}

std::size_t Places::unlist_entries(const std::string& real_name) {
  std::size_t count = 0;
  auto row = database_.query(
      "UPDATE tracks SET unlisted_at = strftime('%s') "
      "WHERE unlisted_at IS NULL AND (sheet = ? OR (path = ? AND number = nullif(?, 0))) RETURNING id",
      Blob{real_name}, Blob{without_entry(real_name)}, entry_in(real_name));
  while (row.next()) ++count;
  return count;
}

bool Places::has_expired() {
  return database_.query("SELECT 1 FROM tracks WHERE unlisted_at < strftime('%s') - 86400 * ?", days_kept)
      .next();
}

void Places::expire() {
  database_.run("DELETE FROM tracks WHERE unlisted_at < strftime('%s') - 86400 * ?", days_kept);
}

}  // namespace earmark::library
