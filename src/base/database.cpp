#include "base/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <system_error>

#include "os/folders.hpp"

namespace earmark {
namespace {

constexpr int lock_wait_ms = 60'000;

}  // namespace

Database::Rows::~Rows() { sqlite3_reset(statement_); }

bool Database::Rows::next() {
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) database_.check(result);
  return result == SQLITE_ROW;
}

std::int64_t Database::Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

double Database::Rows::real(int column) const { return sqlite3_column_double(statement_, column); }

std::string_view Database::Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Database::Database(const std::filesystem::path& path, const Schema& schema)
    : path_(std::filesystem::absolute(path)), schema_(schema), connection_(nullptr, sqlite3_close_v2) {
  std::error_code failure;
  if (std::filesystem::is_other(path_, failure)) throw Error(path_.native() + ": not a regular file");
  os::create_private_file(path_);  // SQLite gives the files beside it the same mode

  sqlite3* connection = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  const int result = sqlite3_open_v2(path_.c_str(), &connection, flags, nullptr);
  connection_.reset(connection);
  check(result);
  sqlite3_busy_timeout(connection, lock_wait_ms);
  // Rows of features are about 3 kB, and would leave small pages a third empty.
  run("PRAGMA page_size = 16384");
  run("PRAGMA foreign_keys = OFF");  // so that a migration may replace a table that others refer to
  migrate();

  // Switching to WAL does not wait for another process's lock as other statements do.
  const auto switch_to_wal = [&] {
    return sqlite3_exec(connection, "PRAGMA journal_mode = WAL", {}, {}, {});
  };
  for (int waited_ms = 0; switch_to_wal() == SQLITE_BUSY && waited_ms < lock_wait_ms;) {
    waited_ms += sqlite3_sleep(10);
  }
  run("PRAGMA foreign_keys = ON");
}

Database::~Database() = default;

void Database::migrate() {
  const auto newest = std::ssize(schema_.migrations);
  const auto stored_version = [&] {
    auto row = query(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
        "FROM pragma_application_id, pragma_user_version");
    row.next();
    const auto version = row.integer(1);
    const bool empty = version == 0 && row.integer(2) == 0;
    if (version < 0 || (!empty && row.integer(0) != schema_.application_id)) {
      throw Error(fmt::format("{}: not an Earmark {}", path_.native(), schema_.kind));
    }
    if (version > newest) {
      throw Error(fmt::format("{}: this {} has format version {}, which needs a newer Earmark",
                              path_.native(), schema_.kind, version));
    }
    return version;
  };
  if (stored_version() == newest) return;

  for (const char* suffix : {"", "-wal", "-shm"}) os::make_private(path_.native() + suffix);
  const auto run_script = [&](const char* sql) { check(sqlite3_exec(connection_.get(), sql, {}, {}, {})); };
  transaction([&] {
    for (const char* migration : schema_.migrations.subspan(stored_version())) run_script(migration);
    run_script(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", schema_.application_id, newest)
            .c_str());
  });
}

void Database::enclose(const char* begin, const std::function<void()>& work, const char* end) {
  run(begin);
  try {
    work();
    run(end);
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", {}, {}, {});
    throw;
  }
}

std::int64_t Database::last_row() const { return sqlite3_last_insert_rowid(connection_.get()); }

void Database::check(int result) const {
  if (result == SQLITE_OK) return;
  if (result == SQLITE_BUSY)
    throw Error(path_.native() + ": another program has kept it locked for a minute");
  const auto message = fmt::format("{}: {}", path_.native(), sqlite3_errmsg(connection_.get()));
  if (result != SQLITE_CORRUPT && result != SQLITE_NOTADB) throw Error(message);
  const auto advice = schema_.advice.empty() ? "" : fmt::format("; {}", schema_.advice);
  throw DamagedDatabase(message + advice, sqlite3_errstr(result));
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto found = statements_.find(sql);
  if (found == statements_.end()) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr));
    found = statements_.emplace(sql, Statement(statement, sqlite3_finalize)).first;
  }
  return found->second.get();
}

void Database::bind_integer(sqlite3_stmt* statement, int index, std::int64_t value) const {
  check(sqlite3_bind_int64(statement, index, value));
}

void Database::bind(sqlite3_stmt* statement, int index, const std::optional<std::int64_t>& value) const {
  check(value ? sqlite3_bind_int64(statement, index, *value) : sqlite3_bind_null(statement, index));
}

void Database::bind(sqlite3_stmt* statement, int index, double value) const {
  check(sqlite3_bind_double(statement, index, value));
}

// SQLite takes a null pointer for NULL, so empty values need a real one.
void Database::bind(sqlite3_stmt* statement, int index, std::string_view text) const {
  check(sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8));
}

void Database::bind(sqlite3_stmt* statement, int index, Blob blob) const {
  check(sqlite3_bind_blob64(statement, index, blob.bytes.empty() ? "" : blob.bytes.data(), blob.bytes.size(),
                            SQLITE_TRANSIENT));
}

}  // namespace earmark
