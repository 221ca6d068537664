#include "tagging/journal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <random>
#include <thread>

#include "library/library.hpp"

namespace earmark::tagging {
namespace fs = std::filesystem;
namespace {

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
)"};

constexpr Schema schema{"undo journal", 0x45726d55, migrations};
constexpr std::string_view draft_prefix = ".earmark-";

Values values_in(std::string_view text) { return split_values(Values{std::string(text)}); }

}  // namespace

Journal::Journal(const Settings& settings)
    : database_(library::library_path(settings).native() + ".undo", schema) {
  database_.run("PRAGMA synchronous = FULL");
}

void Journal::lock(const OnProgress& progress) {
  const auto name = database_.path().native() + "-lock";
  lock_ = Descriptor(open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_) throw_errno(name);
  while (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_errno(name);
    progress({.task = "Waiting for another run"});
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  for (auto rows = database_.query("SELECT path FROM drafts"); rows.next();) {
    const fs::path draft = rows.bytes(0);
    if (draft.filename().native().starts_with(draft_prefix)) unlink(draft.c_str());
  }
  forget_drafts();
}

std::vector<fs::path> Journal::name_drafts(std::span<const fs::path> files) {
  const auto token = std::random_device()();
  std::vector<fs::path> drafts;
  database_.transaction([&] {
    for (const auto& file : files) {
      drafts.push_back(file.parent_path() /
                       fmt::format("{}{:08x}-{}.tmp", draft_prefix, token, drafts.size()));
      database_.run("INSERT INTO drafts VALUES (?)", Blob{drafts.back().native()});
    }
  });
  return drafts;
}

void Journal::forget_drafts() { database_.run("DELETE FROM drafts WHERE true"); }

void Journal::add(std::int64_t& run, bool keep_time, std::span<Record* const> records) {
  if (records.empty()) return;
  auto number = run;
  database_.transaction([&] {
    if (number == 0) {
      auto row = database_.query(
          "INSERT INTO runs (started, keep_time) VALUES (strftime('%s'), ?) RETURNING id", keep_time);
      row.next();
      number = row.integer(0);
    }
    for (auto* record : records) add(number, *record);
  });
  run = number;
}

void Journal::add(std::int64_t run, Record& record) {
  {
    auto row =
        database_.query("INSERT INTO files (run, path, fingerprint, growth) VALUES (?, ?, ?, ?) RETURNING id",
                        run, Blob{record.path.native()}, record.fingerprint, record.former.growth);
    row.next();
    record.id = row.integer(0);
  }
  for (const auto& [field, before, after] : record.changes) {
    database_.run("INSERT INTO changes VALUES (?, ?, ?, ?)", record.id, field, joined(before), joined(after));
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

void Journal::remove(std::span<Record* const> records) {
  database_.transaction([&] {
    for (const auto* record : records) database_.run("DELETE FROM files WHERE id = ?", record->id);
  });
}

void Journal::mark_undone(std::span<Record* const> records) {
  database_.transaction([&] {
    for (const auto* record : records) database_.run("UPDATE files SET undone = 1 WHERE id = ?", record->id);
  });
}

void Journal::mark_undone(std::int64_t run) { database_.run("UPDATE runs SET undone = 1 WHERE id = ?", run); }

std::vector<TagRun> Journal::runs() {
  std::vector<TagRun> runs;
  auto rows = database_.query(
      "SELECT run, started, count(*), sum(files.undone), runs.undone, keep_time, min(path), max(path) "
      "FROM files JOIN runs ON run = runs.id GROUP BY run ORDER BY run");
  while (rows.next()) {
    const auto first = rows.bytes(6), last = rows.bytes(7);
    const auto shared = first.substr(0, std::ranges::mismatch(first, last).in1 - first.begin());
    runs.push_back({.number = rows.integer(0),
                    .started = rows.integer(1),
                    .folder = fs::path(shared).parent_path(),
                    .files = static_cast<std::size_t>(rows.integer(2)),
                    .restored = static_cast<std::size_t>(rows.integer(3)),
                    .undone = rows.integer(4) != 0,
                    .keep_time = rows.integer(5) != 0});
  }
  return runs;
}

std::vector<Record> Journal::records_to_undo(std::int64_t run) {
  std::vector<Record> records;
  auto files = database_.query(
      "SELECT id, path, fingerprint, growth FROM files WHERE run = ? AND NOT undone ORDER BY id", run);
  while (files.next()) {
    auto& [id, path, changes, former, fingerprint] =
        records.emplace_back(Record{files.integer(0), files.bytes(1)});
    fingerprint = files.integer(2), former.growth = files.integer(3);
    for (auto rows = database_.query("SELECT field, old, new FROM changes WHERE file = ?", id);
         rows.next();) {
      changes.push_back({std::string(rows.bytes(0)), values_in(rows.bytes(1)), values_in(rows.bytes(2))});
    }
    auto tags =
        database_.query("SELECT tag, kind, missing, digest FROM tags WHERE file = ? ORDER BY tag", id);
    while (tags.next()) {
      auto& tag = former.tags.emplace_back(
          Former::State{std::string(tags.bytes(1)), static_cast<int>(tags.integer(2)), tags.integer(3)});
      auto rows = database_.query(
          "SELECT position, field, bytes FROM removed WHERE file = ? AND tag = ? ORDER BY position", id,
          tags.integer(0));
      while (rows.next())
        tag.removed.push_back({rows.integer(0), {std::string(rows.bytes(1)), std::string(rows.bytes(2))}});
    }
  }
  return records;
}

WrittenPaths Journal::written_paths() {
  WrittenPaths paths;
  for (auto rows = database_.query("SELECT fingerprint, path FROM files WHERE NOT undone"); rows.next();)
    paths[rows.integer(0)].emplace(rows.bytes(1));
  return paths;
}

}  // namespace earmark::tagging
