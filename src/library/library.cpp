#include "library/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <unordered_set>

#include "os/files.hpp"

namespace earmark::library {
namespace {

namespace fs = std::filesystem;
using features::Analysis;
using features::FeatureSet;

constexpr const char* migrations[] = {R"(
  CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path BLOB UNIQUE,  -- null once the file has gone; its analyses wait for it to turn up again
    gone_at INTEGER,
    size INTEGER NOT NULL, modified INTEGER NOT NULL, changed INTEGER NOT NULL,
    inode INTEGER NOT NULL, device INTEGER NOT NULL, fingerprint INTEGER NOT NULL,
    artist TEXT NOT NULL, title TEXT NOT NULL, album TEXT NOT NULL, genre TEXT NOT NULL);
  CREATE INDEX files_by_stamp ON files (size, modified, fingerprint);
  CREATE INDEX files_gone ON files (gone_at) WHERE gone_at IS NOT NULL;
  CREATE TABLE analyses (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    features TEXT NOT NULL,
    status INTEGER NOT NULL, message TEXT NOT NULL, seconds REAL NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (file, features));
)"};
constexpr Schema schema{"library", 0x45614c69, migrations};  // "EaLi"
constexpr int days_kept_aside = 180;

std::string key_of(const FeatureSet& set, bool whole) {
  return fmt::format("{}/{}{}", set.name, set.version, whole && set.has_whole ? "/whole" : "");
}

/// Dense rows are their values. A sparse row is its columns and then its values.
std::string data_of(const Analysis& analysis) {
  const auto bytes_of = [](const auto& numbers) {
    return std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]);
  };
  if (analysis.sparse.empty()) return bytes_of(analysis.dense);
  return bytes_of(analysis.sparse[0].columns) + bytes_of(analysis.sparse[0].values);
}

template <class Number>
std::vector<Number> numbers_in(std::string_view bytes) {
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  return numbers;
}

/// Reads status, message, seconds and data from the row's first columns. Nothing if they are damaged.
std::optional<Analysis> analysis_in(const Database::Rows& row, const FeatureSet& set) {
  const auto status = row.integer(0);
  if (status < 0 || status > static_cast<int>(Status::error) || !(std::abs(row.real(2)) < 1e12)) return {};
  Analysis analysis{static_cast<Status>(status), std::string(row.bytes(1)), row.real(2)};
  if (analysis.status != Status::ok) return analysis;

  const auto data = row.bytes(3);
  const bool sparse = set.medium() == features::Medium::midi;
  auto values = numbers_in<float>(data.substr(sparse ? data.size() / 2 : 0));
  if (values.empty() ||
      std::ranges::count_if(values, [](float value) { return !(std::abs(value) < 1e15f); }) > 0)
    return {};
  if (sparse) {
    auto columns = numbers_in<std::uint32_t>(data.substr(0, 4 * values.size()));
    if (!std::ranges::is_sorted(columns) || std::cmp_greater_equal(columns.back(), set.columns)) return {};
    analysis.sparse.push_back({std::move(columns), std::move(values)});
  } else {
    if (values.size() % set.columns != 0) return {};
    analysis.dense = std::move(values);
  }
  return analysis;
}

/// Whether nothing is at the path, while the drive that held it is still there.
bool was_removed(fs::path path, std::int64_t device) {
  if (Stamp::of(path) || (errno != ENOENT && errno != ENOTDIR)) return false;
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (const auto folder = Stamp::of(path)) return folder->device == device;
  }
  return false;
}

}  // namespace

fs::path library_path(const Settings& settings) {
  const auto variable = [](const char* name) { return fs::path(std::getenv(name) ? std::getenv(name) : ""); };
  if (!settings.library.empty()) return settings.library;
  if (auto path = variable("EARMARK_LIBRARY"); !path.empty()) return path;
  if (auto data = variable("XDG_DATA_HOME"); data.is_absolute()) return data / "earmark/library.db";
  if (auto home = variable("HOME"); !home.empty()) return home / ".local/share/earmark/library.db";
  throw Error("HOME is not set, so name a library with --library or EARMARK_LIBRARY");
}

Library::Library(const Settings& settings)
    : database_(library_path(settings), schema), whole_(settings.whole) {
  database_.run("PRAGMA synchronous = NORMAL");  // a power cut may lose the last analyses, but never the file
}

std::optional<Library::Found> Library::find(const File& file, const FeatureSet& set) {
  for (const bool followed : {false, true}) {
    if (followed && !follow(file)) break;
    const auto& stamp = file.stamp;
    auto row = database_.query(
        "SELECT status, message, seconds, data, artist FROM files LEFT JOIN analyses ON file = id AND "
        "features = ? "
        "WHERE path = ? AND size = ? AND modified = ? AND changed = ? AND inode = ? AND device = ?",
        key_of(set, whole_), Blob{file.real_path}, stamp.size, stamp.modified, stamp.changed, stamp.inode,
        stamp.device);
    if (!row.next()) continue;
    if (auto analysis = analysis_in(row, set)) return Found{std::move(*analysis), std::string(row.bytes(4))};
    break;
  }
  return {};
}

/// Looks for the file under another name, or under this one on a drive that has been mounted anew.
bool Library::follow(const File& file) {
  const auto& stamp = file.stamp;
  if (!database_.query("SELECT 1 FROM files WHERE size = ? AND modified = ?", stamp.size, stamp.modified)
           .next()) {
    return false;
  }
  const auto print = fingerprint_if_readable(file.real_path);
  if (!print) return false;

  std::optional<std::int64_t> found;
  for (auto row = database_.query(  // limited, as there may be any number of copies
           "SELECT * FROM (SELECT id, path, changed, device FROM files WHERE path = ?4 AND size = ?1 AND "
           "modified = ?2 "
           "  AND fingerprint = ?3) UNION ALL "
           "SELECT * FROM (SELECT id, path, changed, device FROM files WHERE size = ?1 AND modified = ?2 "
           "  AND fingerprint = ?3 LIMIT 20)",
           stamp.size, stamp.modified, *print, Blob{file.real_path});
       !found && row.next();) {
    const std::string old_path(row.bytes(1));
    if (old_path == file.real_path && row.integer(2) != stamp.changed) return false;  // edited where it lies
    const auto there = Stamp::of(old_path);
    const bool replaced = there && (there->size != stamp.size || there->modified != stamp.modified);
    std::error_code ignored;
    const bool leads_here =
        fs::canonical(old_path, ignored) == file.real_path;  // perhaps by a link left behind
    if (old_path.empty() || leads_here || replaced || was_removed(old_path, row.integer(3))) {
      found = row.integer(0);
    }
  }
  if (!found) return false;
  database_.transaction([&] {
    set_aside(file.real_path);
    restamp(*found, file.real_path, stamp);
  });
  return true;
}

void Library::restamp(std::int64_t id, const std::string& real_path, const Stamp& stamp) {
  database_.run(
      "UPDATE files SET path = ?, gone_at = NULL, size = ?, modified = ?, changed = ?, inode = ?, device = ? "
      "WHERE id = ?",
      Blob{real_path}, stamp.size, stamp.modified, stamp.changed, stamp.inode, stamp.device, id);
}

void Library::set_aside(std::string_view real_path) {
  database_.run("UPDATE files SET path = NULL, gone_at = strftime('%s') WHERE path = ?", Blob{real_path});
}

void Library::store(const File& file, Sets sets, const Reply& reply) {
  database_.transaction([&] {
    const auto& [size, modified, changed, inode, device] = file.stamp;
    const auto& [artist, title, album, genre] = reply.names;
    const Blob path{file.real_path};
    // An older file of this name may have moved elsewhere, unless it was edited in place.
    database_.run("DELETE FROM files WHERE path = ? AND inode = ? AND changed != ?", path, inode, changed);
    if (database_
            .query("SELECT 1 FROM files WHERE path = ? AND (size, modified, changed, inode) != (?, ?, ?, ?)",
                   path, size, modified, changed, inode)
            .next()) {
      set_aside(file.real_path);
    }
    database_.run("INSERT OR IGNORE INTO files VALUES (NULL, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", path,
                  size, modified, changed, inode, device, reply.fingerprint, artist, title, album, genre);
    for (std::size_t i = 0; i < sets.size(); ++i) {
      const auto& analysis = reply.analyses[i];
      database_.run("INSERT OR REPLACE INTO analyses SELECT id, ?, ?, ?, ?, ? FROM files WHERE path = ?",
                    key_of(*sets[i], whole_), static_cast<int>(analysis.status), analysis.message,
                    analysis.seconds, Blob{data_of(analysis)}, path);
    }
  });
}

void Library::keep_after_retag(const std::string& real_path, const Stamp& before,
                               std::int64_t new_fingerprint, std::string_view genre) {
  const auto after = Stamp::of(real_path);
  if (!after) return;
  database_.run(
      "UPDATE files SET size = ?, modified = ?, changed = ?, inode = ?, fingerprint = ?, genre = ? "
      "WHERE path = ? AND size = ? AND modified = ? AND changed = ?",
      after->size, after->modified, after->changed, after->inode, new_fingerprint, genre, Blob{real_path},
      before.size, before.modified, before.changed);
}

void Library::forget_missing(const Walk& walk) {
  std::unordered_set<std::string_view> present(walk.files.size());
  for (const auto& file : walk.files) present.insert(file.real_path);
  std::vector<std::string> gone;
  const auto look_below = [&](std::string folder, bool marked) {
    if (folder.ends_with('/')) folder.pop_back();
    const auto first = folder + '/', last = folder + '0';  // '0' follows '/'
    for (auto row = database_.query("SELECT path, device FROM files WHERE path > ? AND path < ?", Blob{first},
                                    Blob{last});
         row.next();) {
      const auto path = row.bytes(0);
      if (!present.contains(path) && (marked || was_removed(path, row.integer(1)))) gone.emplace_back(path);
    }
  };
  for (const auto& folder : walk.folders) look_below(folder, false);
  for (const auto& folder : walk.marked_folders) look_below(folder, true);
  if (gone.empty()) return;
  database_.transaction([&] {
    for (const auto& path : gone) set_aside(path);
    database_.run("DELETE FROM files WHERE gone_at < strftime('%s') - 86400 * ?", days_kept_aside);
  });
}

void Library::for_each(const FeatureSet& set, const std::function<void(const Entry&)>& visit) {
  auto row = database_.query(
      "SELECT status, message, seconds, data, path, artist, title, album, genre, "
      "size, modified, changed, inode, device, fingerprint, features FROM files JOIN analyses "
      "ON analyses.rowid = coalesce((SELECT rowid FROM analyses WHERE file = id AND features = ?), "
      "                             (SELECT rowid FROM analyses WHERE file = id AND features = ?)) "
      "WHERE +path IS NOT NULL ORDER BY id",
      key_of(set, whole_), key_of(set, !whole_));
  while (row.next()) {
    const auto analysis = analysis_in(row, set);
    if (!analysis) continue;
    visit({row.bytes(4),
           row.bytes(5),
           row.bytes(6),
           row.bytes(7),
           row.bytes(8),
           analysis->message,
           analysis->status,
           analysis->seconds,
           analysis->dense,
           {row.integer(9), row.integer(10), row.integer(11), row.integer(12), row.integer(13)},
           row.integer(14),
           row.bytes(15).ends_with("/whole")});
  }
}

}  // namespace earmark::library
