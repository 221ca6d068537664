#include "library/schema.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "os/folders.hpp"
#include "tagfile/source.hpp"

namespace earmark::library {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_1 = R"(
  CREATE TABLE files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, gone_at INTEGER,
    size INTEGER NOT NULL, modified INTEGER NOT NULL, changed INTEGER NOT NULL,
    inode INTEGER NOT NULL, device INTEGER NOT NULL, fingerprint INTEGER NOT NULL,
    artist TEXT NOT NULL, title TEXT NOT NULL, album TEXT NOT NULL, genre TEXT NOT NULL);
  CREATE TABLE analyses (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    features TEXT NOT NULL,
    status INTEGER NOT NULL, message TEXT NOT NULL, seconds REAL NOT NULL, data BLOB NOT NULL,
    PRIMARY KEY (file, features));
)";

// Each file becomes a track and a recording with the same id, so that no analysis has to be rewritten.
// Renaming `files` before it is dropped makes the analyses refer to the new table of that name.
constexpr const char* format_2 = R"(
  CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording INTEGER NOT NULL,
    path BLOB,            -- null once the file has gone
    number INTEGER NOT NULL DEFAULT 0, start REAL NOT NULL DEFAULT 0, end REAL NOT NULL DEFAULT 0,
    unlisted_at INTEGER,  -- since when it has been gone, or only a passing file
    size INTEGER NOT NULL, modified INTEGER NOT NULL, changed INTEGER NOT NULL,
    inode INTEGER NOT NULL, device INTEGER NOT NULL,
    audio INTEGER,        -- the fingerprint of the file's audio; null until a scan, if it is from format 1
    bytes INTEGER,        -- until then, the fingerprint of its bytes
    midi INTEGER NOT NULL,
    sheet BLOB NOT NULL DEFAULT '', sheet_digest INTEGER NOT NULL DEFAULT 0, remark TEXT NOT NULL DEFAULT '',
    artist TEXT NOT NULL, title TEXT NOT NULL, album TEXT NOT NULL, genre TEXT NOT NULL);
  INSERT INTO tracks (id, recording, path, unlisted_at, size, modified, changed, inode, device, bytes, midi,
                      artist, title, album, genre)
    SELECT id, id, path, gone_at, size, modified, changed, inode, device, fingerprint,
           EXISTS (SELECT 1 FROM analyses WHERE file = id AND (features GLOB 'score/*' OR features GLOB 'melody/*')),
           artist, title, album, genre
    FROM files;
  CREATE UNIQUE INDEX tracks_by_path ON tracks (path, number);
  CREATE INDEX tracks_by_recording ON tracks (recording, inode);
  CREATE INDEX tracks_unlisted ON tracks (unlisted_at) WHERE unlisted_at IS NOT NULL;
  CREATE INDEX tracks_of_format_1 ON tracks (size, modified) WHERE audio IS NULL;

  ALTER TABLE files RENAME TO recordings;
  DROP TABLE recordings;
  CREATE TABLE recordings (id INTEGER PRIMARY KEY, fingerprint INTEGER UNIQUE);
  INSERT INTO recordings (id) SELECT id FROM tracks;
  ALTER TABLE analyses RENAME COLUMN file TO recording;
  CREATE TRIGGER recording_unused AFTER DELETE ON tracks
    WHEN NOT EXISTS (SELECT 1 FROM tracks WHERE recording = old.recording)
    BEGIN DELETE FROM recordings WHERE id = old.recording; END;
)";

// Both are null until a scan has read them from the file's tags.
constexpr const char* format_3 = R"(
  ALTER TABLE tracks ADD COLUMN bpm_tag TEXT;
  ALTER TABLE tracks ADD COLUMN key_tag TEXT;
)";

constexpr const char* migrations[] = {format_1, format_2, format_3};
constexpr Schema schema{.kind = "library",
                        .application_id = 0x45614c69,  // "EaLi"
                        .migrations = migrations,
                        .advice = "it is only a cache, so delete it and scan again"};

constexpr tagfile::Offset first_page_size = 16384;

/// Whether a file that SQLite cannot open was a library, and not some other file named by a slip of the hand.
bool was_library(const fs::path& path, const Settings& settings) {
  if (settings.library.empty() && path.filename() == "library.db") return true;
  const bool has_companion = fs::exists(path.native() + ".undo") || fs::exists(path.native() + ".word");
  if (path.extension() == ".db" && has_companion) return true;
  return tagfile::Source(path).peek(0, first_page_size).find("CREATE TABLE analyses") != std::string::npos;
}

/// Moves a library, with SQLite's files beside it, to the first free name such as library.db.damaged-1.
fs::path set_aside(const fs::path& path) {
  std::string name;
  for (int number = 1; name.empty() || fs::exists(name); ++number) {
    name = fmt::format("{}.damaged-{}", path.native(), number);
  }
  for (const char* suffix : {"-wal", "-shm", ""}) {
    std::error_code ignored;  // opening it anew says what matters
    fs::rename(path.native() + suffix, name + suffix, ignored);
  }
  return name;
}

fs::path usual_path() { return os::data_folder() / "earmark/library.db"; }

}  // namespace

fs::path library_path(const Settings& settings) {
  if (!settings.library.empty()) return settings.library;
  const char* chosen = std::getenv("EARMARK_LIBRARY");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  if (os::data_folder().empty()) throw Error("HOME is not set, so name a library, or set EARMARK_LIBRARY");
  return usual_path();
}

std::unique_ptr<Database> open_library(const Settings& settings) {
  const auto path = library_path(settings);
  if (path == usual_path()) os::make_private(path.parent_path());
  try {
    return std::make_unique<Database>(path, schema);
  } catch (const DamagedDatabase& damage) {
    if (!was_library(path, settings)) throw Error(fmt::format("{}: {}", path.native(), damage.cause()));
    settings.notice(fmt::format("{}: the library was damaged, and is now {}. A scan fills the new one.",
                                path.native(), set_aside(path).native()));
  }
  return std::make_unique<Database>(path, schema);
}

}  // namespace earmark::library
