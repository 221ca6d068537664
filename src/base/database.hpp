#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "earmark/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace earmark {

/// Bytes to bind as a BLOB. Paths are stored so, because they need not be UTF-8.
struct Blob {
  std::string_view bytes;
};

/// What a kind of database file holds.
struct Schema {
  std::string_view kind;                    ///< for messages, such as "library"
  std::int32_t application_id;              ///< tells this kind of file from other SQLite files
  std::span<const char* const> migrations;  ///< [n] takes format version n to n + 1; 0 is an empty file
  std::string_view advice;                  ///< what to do about a damaged one, if anything helps
};

/// SQLite finds the file damaged, or no database at all.
class DamagedDatabase : public Error {
 public:
  DamagedDatabase(const std::string& message, const char* cause) : Error(message), cause_(cause) {}

  const char* cause() const { return cause_; }  ///< in SQLite's words

 private:
  const char* cause_;
};

/// A SQLite file that several processes share. Use each from one thread at a time. Errors name the file.
class Database {
 public:
  /// The rows of a running statement. What they return lasts until the next row.
  class Rows {
   public:
    Rows(const Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
    Rows(const Rows&) = delete;
    ~Rows();

    bool next();
    std::int64_t integer(int column) const;
    double real(int column) const;
    std::string_view bytes(int column) const;  ///< of text or a blob

   private:
    const Database& database_;
    sqlite3_stmt* statement_;
  };

  /// Opens the file, creating or migrating it as needed. Only its owner may read it.
  Database(const std::filesystem::path& path, const Schema& schema);
  Database(const Database&) = delete;
  ~Database();

  /// `sql` is a literal: its address keys the prepared statement.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    auto* statement = prepared(sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, values), ...);
    return {*this, statement};
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    for (auto rows = query(sql, values...); rows.next();) continue;
  }

  /// Gives the id of the new row.
  template <class... Values>
  std::int64_t insert(const char* sql, const Values&... values) {
    run(sql, values...);
    return last_row();
  }

  /// Runs `work` holding the write lock, and keeps all of its changes or none.
  void transaction(const std::function<void()>& work) { enclose("BEGIN IMMEDIATE", work, "COMMIT"); }

  /// Runs `work`, which must not write, on one snapshot. That spares each query its own locking. Calls may
  /// nest.
  void reading(const std::function<void()>& work) { enclose("SAVEPOINT reading", work, "RELEASE reading"); }

  const std::filesystem::path& path() const { return path_; }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  void migrate();
  std::int64_t last_row() const;
  void enclose(const char* begin, const std::function<void()>& work, const char* end);
  void check(int result) const;
  sqlite3_stmt* prepared(const char* sql);
  void bind_integer(sqlite3_stmt* statement, int index, std::int64_t value) const;
  void bind(sqlite3_stmt* statement, int index, std::integral auto value) const {
    bind_integer(statement, index, static_cast<std::int64_t>(value));
  }
  void bind(sqlite3_stmt* statement, int index, const std::optional<std::int64_t>& value) const;
  void bind(sqlite3_stmt* statement, int index, double value) const;
  void bind(sqlite3_stmt* statement, int index, std::string_view text) const;
  void bind(sqlite3_stmt* statement, int index, Blob blob) const;

  std::filesystem::path path_;
  Schema schema_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::unordered_map<const char*, Statement> statements_;
};

}  // namespace earmark
