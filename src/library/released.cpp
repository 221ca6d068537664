#include "library/released.hpp"

#include <vector>

#include "earmark/status.hpp"

namespace earmark::library {
namespace {

struct Row {
  std::int64_t track;
  std::int64_t recording;
};

/// Different songs could share a fingerprint of bytes, so a file that matches several is none of them.
std::optional<Row> released_row(Database& database, const File& file) {
  const auto& stamp = file.stamp;
  if (auto row = database.query("SELECT id, recording FROM tracks WHERE path = ? AND audio IS NULL "
                                "AND (size, modified, changed, inode) = (?, ?, ?, ?)",
                                Blob{file.real_path}, stamp.size, stamp.modified, stamp.changed, stamp.inode);
      row.next()) {
    return Row{.track = row.integer(0), .recording = row.integer(1)};
  }

  std::optional<std::int64_t> bytes;
  std::vector<Row> alike;
  auto row = database.query(
      "SELECT id, recording, bytes, inode FROM tracks WHERE size = ? AND modified = ? AND audio IS NULL "
      "LIMIT 100",
      stamp.size, stamp.modified);
  while (row.next()) {
    if (!bytes) bytes = fingerprint_if_readable(file.real_path);
    if (bytes != row.integer(2)) continue;
    alike.push_back({.track = row.integer(0), .recording = row.integer(1)});
    if (row.integer(3) == stamp.inode) return alike.back();
  }
  if (alike.size() != 1) return {};
  return alike[0];
}

}  // namespace

void adopt_released_analyses(Database& database, const File& file, std::int64_t recording) {
  const auto row = released_row(database, file);
  if (!row) return;
  database.transaction([&] {
    // The release could misjudge a file's length or damage, so those verdicts are reached anew.
    database.run("DELETE FROM analyses WHERE recording = ? AND (message != '' OR status = ?)", row->recording,
                 static_cast<int>(Status::too_short));
    database.run("UPDATE tracks SET audio = ? WHERE id = ?", recording, row->track);
    database.run("UPDATE OR IGNORE recordings SET fingerprint = ? WHERE id = ?", recording, row->recording);

    // If a copy has the fingerprint already, the two become one.
    auto known = database.query("SELECT id FROM recordings WHERE fingerprint = ? AND id != ?", recording,
                                row->recording);
    if (!known.next()) return;
    const auto copy = known.integer(0);
    database.run("UPDATE OR IGNORE analyses SET recording = ? WHERE recording = ?", copy, row->recording);
    database.run("UPDATE tracks SET recording = ? WHERE recording = ?", copy, row->recording);
    database.run("DELETE FROM recordings WHERE id = ?", row->recording);
  });
}

}  // namespace earmark::library
