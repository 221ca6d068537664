#include "base/database.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sqlite3.h>
#include <unistd.h>

#include <csignal>

namespace earmark {
namespace {

constexpr const char* create = R"(
  CREATE TABLE notes (pitch, filler);
  INSERT INTO notes WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT 500)
    SELECT 60, zeroblob(10000) FROM n;)";  // more than SQLite's cache, so half a change reaches the disk
constexpr const char* upgrade = "UPDATE notes SET pitch = pitch + 12, filler = zeroblob(10001);";

Database open(const std::filesystem::path& path, const std::vector<const char*>& migrations) {
  return {path, {"test", 1, migrations}};
}

int add_kill(sqlite3* connection, char**, const sqlite3_api_routines*) {
  const auto kill = [](sqlite3_context*, int, sqlite3_value**) { raise(SIGKILL); };
  return sqlite3_create_function(connection, "kill", 0, SQLITE_UTF8, nullptr, kill, nullptr, nullptr);
}

/// Dies between the last migration and its commit.
void open_and_die(const std::filesystem::path& path, std::vector<const char*> migrations) {
  sqlite3_auto_extension(reinterpret_cast<void (*)()>(add_kill));
  migrations.push_back("SELECT kill()");
  open(path, migrations);
}

TEST(DatabaseDeathTest, AKillWhileItIsMadeOrUpgradedChangesNothing) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("earmark-database-{}", getpid());
  const auto path = folder / "a.db";
  std::vector<const char*> migrations;
  for (const auto& [migration, pitch] : {std::pair{create, 60}, {upgrade, 72}}) {
    migrations.push_back(migration);
    EXPECT_EXIT(open_and_die(path, migrations), testing::KilledBySignal(SIGKILL), "");
    auto database = open(path, migrations);
    auto row = database.query("SELECT sum(pitch), (SELECT * FROM pragma_integrity_check) FROM notes");
    ASSERT_TRUE(row.next());
    EXPECT_EQ(row.integer(0), 500 * pitch);
    EXPECT_EQ(row.bytes(1), "ok");
  }
  std::filesystem::remove_all(folder);
}

TEST(Database, AReadingKeepsItsSnapshotAndEndsEvenIfItThrows) {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("earmark-reading-{}", getpid());
  const std::vector migrations{"CREATE TABLE notes (pitch); INSERT INTO notes VALUES (60);"};
  auto reader = open(folder / "a.db", migrations);
  auto writer = open(folder / "a.db", migrations);
  const auto pitch = [&] {
    auto row = reader.query("SELECT pitch FROM notes");
    row.next();
    return row.integer(0);
  };
  const auto read_and_throw = [&] {
    reader.reading([&] { EXPECT_EQ(pitch(), 60); });
    writer.run("UPDATE notes SET pitch = 72");
    EXPECT_EQ(pitch(), 60);
    throw Error("interrupted");
  };
  EXPECT_THROW(reader.reading(read_and_throw), Error);
  EXPECT_EQ(pitch(), 72);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace earmark
