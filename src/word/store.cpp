#include "word/store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "earmark/examples.hpp"
#include "library/schema.hpp"
#include "os/files.hpp"
#include "tagfile/fields.hpp"

/// The file of the word: reading the log, and adding to it.
namespace earmark::word {
namespace {

namespace fs = std::filesystem;

constexpr const char* migrations[] = {R"(
CREATE TABLE log (id INTEGER PRIMARY KEY, step INTEGER NOT NULL, part INTEGER NOT NULL,
                  recording INTEGER NOT NULL, text TEXT NOT NULL, replaces TEXT NOT NULL, name BLOB NOT NULL);
CREATE INDEX log_by_recording ON log (recording, part);
CREATE TABLE lists (list INTEGER, position INTEGER, old BLOB NOT NULL, new TEXT NOT NULL,
                    PRIMARY KEY (list, position)) WITHOUT ROWID;
)"};

constexpr Schema schema{
    .kind = "file of corrections",
    .application_id = 0x45726d57,  // "ErmW"
    .migrations = migrations,
    .advice = "restore it from a backup, or move it away to go on without your corrections"};

constexpr std::size_t most_moods = 1000;  // every track gets a score for each

/// In the log, a row of this part says which list is in use: its text is that list's number, or empty.
constexpr int list_part = -1;

bool same_rows(const List& one, const List& other) {
  return std::ranges::equal(one.rows(), other.rows(), [](const GenreRow& a, const GenreRow& b) {
    return a.from == b.from && a.to == b.to;
  });
}

}  // namespace

Store::Store(const Settings& settings) : Store(path(settings)) {}

Store::Store(fs::path path) : path_(std::move(path)) { catch_up(); }

fs::path Store::path(const Settings& settings) { return library::library_path(settings).native() + ".word"; }

bool Store::open(bool create) {
  if (database_) return true;
  if (std::error_code ignored; !create && !fs::exists(path_, ignored)) return false;
  database_ = std::make_unique<Database>(path_, schema);
  database_->run("PRAGMA synchronous = FULL");
  return true;
}

bool Store::catch_up() {
  if (!open(false)) return false;
  const auto before = revision_;
  const auto first_change = changes_.size();
  std::optional<std::int64_t> list;
  bool has_moods = false;
  for (auto row = database_->query(
           "SELECT id, part, recording, text, replaces, name FROM log WHERE id > ? ORDER BY id", revision_);
       row.next();) {
    revision_ = row.integer(0);
    if (row.integer(1) == list_part) {
      list = row.integer(3);
      continue;
    }
    if (static_cast<std::size_t>(row.integer(1)) >= parts.size())
      throw Error(path_.native() + ": it is damaged");
    const auto part = static_cast<Part>(row.integer(1));
    has_moods |= part == Part::mood;
    keep({.recording = row.integer(2),
          .part = part,
          .saying = naming(path_, [&] { return parse(part, row.bytes(3)); }),
          .replaces = std::string(row.bytes(4)),
          .name = std::string(row.bytes(5))});
  }
  if (revision_ == before) return false;
  if (has_moods) gather_moods();
  if (list) read_list(*list);
  if (list || before == 0) {
    weigh_all();
  } else {
    weigh_changes(first_change);
  }
  return true;
}

void Store::keep(Entry entry) {
  auto& kept = entries_[static_cast<int>(entry.part)][entry.recording];
  entry.introduced = std::move(kept.introduced);
  if (entry.part != Part::tag) {
    const auto tagged = tagfile::split_values({&entry.replaces, 1});
    for (const auto& value : entry.saying.is) {
      if (!has_label(tagged, value) && !has_label(entry.introduced, value)) entry.introduced.push_back(value);
    }
  }
  if (entry.part == Part::genre || entry.part == Part::tag) {
    changes_.push_back({.revision = revision_, .recording = entry.recording});
  }
  kept = std::move(entry);
}

void Store::read_list(std::int64_t id) {
  GenreList rows;
  for (auto row = database_->query("SELECT old, new FROM lists WHERE list = ? ORDER BY position", id);
       row.next();) {
    rows.push_back({.from = std::string(row.bytes(0)), .to = std::string(row.bytes(1))});
  }
  list_ = naming(path_, [&] { return List(std::move(rows)); });
}

void Store::gather_moods() {
  std::set<std::string> spellings;
  for (const auto& [recording, entry] : entries(Part::mood)) {
    spellings.insert(entry.saying.is.begin(), entry.saying.is.end());
  }
  moods_.clear();
  std::set<std::string> keys;
  for (const auto& mood : spellings) {
    if (keys.insert(label_key(mood)).second) moods_.push_back(mood);
  }
}

const std::unordered_map<Recording, Entry>& Store::entries(Part part) const {
  return entries_[static_cast<int>(part)];
}

const Entry* Store::find(Recording recording, Part part) const {
  const auto found = entries(part).find(recording);
  return found == entries(part).end() ? nullptr : &found->second;
}

/// A step's number is the id of its first row.
std::int64_t Store::in_one_step(const std::function<void(std::int64_t step)>& write) {
  open(true);
  std::int64_t step = 0;
  try {
    database_->transaction([&] {
      catch_up();
      const auto first = revision_ + 1;
      const auto moods_before = moods_.size();
      write(first);
      if (catch_up()) step = first;
      if (genres_.size() > most_genres) {
        throw Error(
            fmt::format("that would make {} genres, and the limit is {}; merge them into a list first",
                        genres_.size(), most_genres));
      }
      if (moods_.size() > std::max(most_moods, moods_before)) {
        throw Error(fmt::format("that would make {} moods, and the limit is {}", moods_.size(), most_moods));
      }
    });
  } catch (...) {
    *this = Store(path_);  // it may have read rows that were then rolled back
    throw;
  }
  // Until a checkpoint, the step is only in the write-ahead log, and a backup of the one file would lack it.
  failure_of([&] { database_->run("PRAGMA wal_checkpoint(PASSIVE)"); });
  return step;
}

void Store::append(std::int64_t step, int part, Recording recording, std::string_view text,
                   std::string_view replaces, std::string_view name) {
  database_->run("INSERT INTO log (step, part, recording, text, replaces, name) VALUES (?, ?, ?, ?, ?, ?)",
                 step, part, recording, text, replaces, Blob{name});
}

/// Also under another name on the list, or as a tempo that is close.
bool Store::is_ruled_out_by(const Entry& entry, const std::string& value) const {
  if (entry.part != Part::genre) return rules_out(entry.saying, entry.part, value);
  const auto ruled_out = in_terms_of_list(entry.saying.is_not, entry.part);
  return std::ranges::any_of(in_terms_of_list({value}, entry.part),
                             [&](const std::string& genre) { return has_label(ruled_out, genre); });
}

std::int64_t Store::add(std::span<const Entry> entries) {
  if (entries.empty()) return 0;
  return in_one_step([&](std::int64_t step) {
    // A recording may come several times, as copies do, and gets one row.
    std::map<std::pair<Recording, Part>, std::size_t> places;
    std::vector<Entry> outcomes;
    for (const auto& entry : entries) {
      const auto [place, is_new] = places.emplace(std::pair(entry.recording, entry.part), outcomes.size());
      if (is_new) {
        const auto* standing = find(entry.recording, entry.part);
        outcomes.push_back({.recording = entry.recording,
                            .part = entry.part,
                            .saying = standing != nullptr ? standing->saying : Saying(),
                            .name = entry.name});
      }
      auto& outcome = outcomes[place->second];
      std::erase_if(outcome.saying.is,
                    [&](const std::string& value) { return is_ruled_out_by(entry, value); });
      outcome.saying = after(std::move(outcome.saying), entry.saying);
      outcome.replaces = tagfile::joined(tagfile::split_values(Labels{outcome.replaces, entry.replaces}));
    }
    for (const auto& [recording, part, saying, replaces, name, introduced] : outcomes) {
      const auto* standing = find(recording, part);
      const bool is_so =
          standing == nullptr ? saying.empty() : standing->saying == saying && standing->replaces == replaces;
      if (!is_so) append(step, static_cast<int>(part), recording, to_text(saying), replaces, name);
    }
  });
}

std::int64_t Store::use(const List& list) {
  return in_one_step([&](std::int64_t step) {
    if (same_rows(list, list_)) return;
    for (int position = 0; const auto& row : list.rows()) {
      database_->run("INSERT INTO lists VALUES (?, ?, ?, ?)", step, position++, Blob{row.from}, row.to);
    }
    append(step, list_part, 0, std::to_string(step), "", "");
  });
}

std::int64_t Store::take_back(std::int64_t step) {
  if (!open(false)) return 0;
  return in_one_step([&](std::int64_t new_step) {
    // A row still stands if the last of its kind says the same, as it does once later steps are taken back.
    database_->run(R"(
      INSERT INTO log (step, part, recording, text, replaces, name)
      SELECT ?1, undone.part, undone.recording, coalesce(earlier.text, ''), coalesce(earlier.replaces, ''), undone.name
      FROM log AS undone LEFT JOIN log AS earlier ON earlier.id = (
        SELECT max(id) FROM log WHERE (recording, part) = (undone.recording, undone.part) AND id < undone.id)
      WHERE undone.id >= ?2 AND undone.step = ?2 AND undone.text = (
        SELECT text FROM log WHERE (recording, part) = (undone.recording, undone.part) ORDER BY id DESC LIMIT 1))",
                   new_step, step);
  });
}

}  // namespace earmark::word
