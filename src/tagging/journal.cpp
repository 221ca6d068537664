#include "tagging/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <thread>

#include "library/library.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;
using tagfile::Values;

// Lists of values are joined with semicolons, which no value has.
constexpr const char* migrations[] = {R"(
CREATE TABLE runs (id INTEGER PRIMARY KEY, started INTEGER NOT NULL, keep_time INTEGER NOT NULL,
                   undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE files (id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, path BLOB NOT NULL,
                    fingerprint INTEGER NOT NULL, growth INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0);
CREATE INDEX files_by_run ON files (run);
CREATE TABLE changes (file INTEGER REFERENCES files ON DELETE CASCADE, field TEXT, old TEXT NOT NULL,
                      new TEXT NOT NULL, PRIMARY KEY (file, field)) WITHOUT ROWID;
CREATE TABLE tags (file INTEGER REFERENCES files ON DELETE CASCADE, tag INTEGER, kind TEXT NOT NULL,
                   missing INTEGER NOT NULL, digest INTEGER NOT NULL, PRIMARY KEY (file, tag)) WITHOUT ROWID;
CREATE TABLE removed (file INTEGER REFERENCES files ON DELETE CASCADE, tag INTEGER, position INTEGER,
                      field TEXT NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (file, tag, position)) WITHOUT ROWID;
CREATE TABLE drafts (path BLOB NOT NULL);
)",
                                      R"(
ALTER TABLE runs RENAME COLUMN undone TO tried;
ALTER TABLE runs ADD COLUMN passed_over INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN recording INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN file_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN names INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;
CREATE INDEX files_by_id ON files (file_id);
CREATE TABLE own_writes (modified INTEGER, size INTEGER, PRIMARY KEY (modified, size)) WITHOUT ROWID;
-- Format 1 does not say why a file was not restored, so each gets another try.
UPDATE files SET waiting = 1 WHERE NOT undone AND run IN (SELECT id FROM runs WHERE tried);
UPDATE runs SET passed_over = tried;
)"};

constexpr Schema schema{
    .kind = "undo journal", .application_id = 0x45726d55, .migrations = migrations};  // "ErmU"
constexpr std::string_view draft_prefix = ".earmark-";
constexpr std::chrono::milliseconds lock_interval{50};

Values values_in(std::string_view text) { return tagfile::split_values(Values{std::string(text)}); }

/// From the columns id, path, recording, fingerprint, file_id, names and growth.
Record record_in(const Database::Rows& row) {
  return {.id = row.integer(0),
          .path = std::string(row.bytes(1)),
          .former = {.growth = row.integer(6)},
          .recording = row.integer(2),
          .fingerprint = row.integer(3),
          .marks = {.file_id = row.integer(4), .names = row.integer(5)}};
}

/// The deepest folder that holds both.
fs::path shared_folder(std::string_view one, std::string_view other) {
  return fs::path(one.begin(), std::ranges::mismatch(one, other).in1).parent_path();
}

}  // namespace

Journal::Journal(const Settings& settings) : database_(path(settings), schema) {
  database_.run("PRAGMA synchronous = FULL");
}

fs::path Journal::path(const Settings& settings) {
  return library::library_path(settings).native() + ".undo";
}

void Journal::lock(const OnProgress& progress) {
  lock_.emplace(database_.path().native() + "-lock");
  while (!lock_->try_lock()) {
    progress({.task = "Waiting for another run"});
    std::this_thread::sleep_for(lock_interval);
  }
  for (auto rows = database_.query("SELECT path FROM drafts"); rows.next();) {
    const fs::path draft = rows.bytes(0);
    std::error_code ignored;
    if (draft.filename().native().starts_with(draft_prefix)) fs::remove(draft, ignored);
  }
  forget_drafts();
}

std::vector<std::string> Journal::name_drafts(std::span<const std::string_view> files) {
  const auto token = std::random_device()();
  std::vector<std::string> drafts;
  database_.transaction([&] {
    for (const auto& file : files) {
      const auto name = fmt::format("{}{:08x}-{}.tmp", draft_prefix, token, drafts.size());
      drafts.push_back(fs::path(file).replace_filename(name));
      database_.run("INSERT INTO drafts VALUES (?)", Blob{drafts.back()});
    }
  });
  return drafts;
}

void Journal::forget_drafts() {
  const std::chrono::nanoseconds settled =
      std::chrono::system_clock::now().time_since_epoch() - Settling::moment;
  database_.transaction([&] {
    database_.run("DELETE FROM drafts WHERE true");
    database_.run("DELETE FROM own_writes WHERE modified < ?", settled.count());
  });
}

std::int64_t Journal::next_run() {
  auto row = database_.query("SELECT coalesce(max(id), 0) + 1 FROM runs");
  row.next();
  return row.integer(0);
}

void Journal::add_run(std::int64_t run, bool keep_time) {
  database_.run("INSERT OR IGNORE INTO runs (id, started, keep_time) VALUES (?, strftime('%s'), ?)", run,
                keep_time);
}

void Journal::add(std::int64_t run, Record& record) {
  {
    auto row = database_.query(
        "INSERT INTO files (run, path, recording, fingerprint, file_id, names, growth) "
        "VALUES (?, ?, ?, 0, ?, ?, ?) RETURNING id",
        run, Blob{record.path}, record.recording, record.marks.file_id, record.marks.names,
        record.former.growth);
    row.next();
    record.id = row.integer(0);
  }
  for (const auto& [field, before, after] : record.changes) {
    database_.run("INSERT INTO changes VALUES (?, ?, ?, ?)", record.id, field, tagfile::joined(before),
                  tagfile::joined(after));
  }
  for (int index = 0; const auto& tag : record.former.tags) {
    database_.run("INSERT INTO tags VALUES (?, ?, ?, ?, ?)", record.id, index, tag.kind, tag.missing,
                  tag.digest);
    for (const auto& [position, entry] : tag.removed) {
      database_.run("INSERT INTO removed VALUES (?, ?, ?, ?, ?)", record.id, index, position, entry.field,
                    Blob{entry.bytes});
    }
    ++index;
  }
}

void Journal::remove(const Record& record) { database_.run("DELETE FROM files WHERE id = ?", record.id); }

void Journal::note(const Replacement& replacement) {
  database_.run("UPDATE files SET file_id = ? WHERE file_id = ?", replacement.new_file_id,
                replacement.old_file_id);
  database_.run("INSERT OR IGNORE INTO own_writes VALUES (?, ?)", replacement.version.modified,
                replacement.version.size);
}

void Journal::note(const Record& record, Outcome outcome) {
  database_.run("UPDATE files SET undone = ?, waiting = ? WHERE id = ?", outcome == Outcome::restored,
                outcome == Outcome::failed, record.id);
}

void Journal::mark_tried(std::int64_t run) {
  database_.run("UPDATE runs SET tried = 1 WHERE id = ? AND NOT tried", run);
}

void Journal::pass_over_runs_after(std::int64_t run) {
  database_.run("UPDATE runs SET passed_over = 1 WHERE id > ? AND tried", run);
}

std::vector<Run> Journal::runs() {
  std::vector<Run> runs;
  auto rows = database_.query(
      "SELECT run, started, min(path), max(path), count(*), sum(undone), keep_time, tried, sum(waiting), "
      "passed_over FROM files JOIN runs ON run = runs.id GROUP BY run ORDER BY run");
  while (rows.next()) {
    auto& run = runs.emplace_back();
    run.number = rows.integer(0);
    run.started = rows.integer(1);
    run.folder = shared_folder(rows.bytes(2), rows.bytes(3));
    run.files = rows.integer(4);
    run.restored = rows.integer(5);
    run.keep_time = rows.integer(6) != 0;
    run.tried = rows.integer(7) != 0;
    run.waiting = rows.integer(8);
    run.passed_over = rows.integer(9) != 0;
    run.undone = run.tried && run.waiting == 0;
  }
  return runs;
}

std::vector<Record> Journal::records_to_undo(std::int64_t run, bool only_waiting) {
  std::vector<Record> records;
  auto rows = database_.query(
      "SELECT id, path, recording, fingerprint, file_id, names, growth FROM files "
      "WHERE run = ? AND NOT undone AND (waiting OR NOT ?) ORDER BY id",
      run, only_waiting);
  while (rows.next()) read_changes(records.emplace_back(record_in(rows)));
  return records;
}

void Journal::read_changes(Record& record) {
  for (auto rows = database_.query("SELECT field, old, new FROM changes WHERE file = ?", record.id);
       rows.next();) {
    record.changes.push_back({.field = std::string(rows.bytes(0)),
                              .before = values_in(rows.bytes(1)),
                              .after = values_in(rows.bytes(2))});
  }
  auto tags =
      database_.query("SELECT tag, kind, missing, digest FROM tags WHERE file = ? ORDER BY tag", record.id);
  while (tags.next()) {
    tagfile::Former::State tag{.kind = std::string(tags.bytes(1)),
                               .missing = static_cast<int>(tags.integer(2)),
                               .digest = tags.integer(3)};
    auto rows = database_.query(
        "SELECT position, field, bytes FROM removed WHERE file = ? AND tag = ? ORDER BY position", record.id,
        tags.integer(0));
    while (rows.next()) {
      const tagfile::Entry entry{.field = std::string(rows.bytes(1)), .bytes = std::string(rows.bytes(2))};
      tag.removed.push_back({.position = rows.integer(0), .entry = entry});
    }
    record.former.tags.push_back(std::move(tag));
  }
}

std::vector<Record> Journal::open_records() {
  std::vector<Record> records;
  auto rows = database_.query(
      "SELECT id, path, recording, fingerprint, file_id, names, growth FROM files WHERE NOT undone");
  while (rows.next()) records.push_back(record_in(rows));
  return records;
}

std::set<Version> Journal::own_writes() {
  std::set<Version> versions;
  for (auto rows = database_.query("SELECT size, modified FROM own_writes"); rows.next();) {
    versions.insert({.size = rows.integer(0), .modified = rows.integer(1)});
  }
  return versions;
}

}  // namespace earmark::tagging
