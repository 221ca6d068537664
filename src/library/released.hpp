#pragma once

#include "base/database.hpp"
#include "library/file.hpp"

/// The rest of the migration from format 1, which knew a file by its bytes. A file's recording is learnt when
/// a job next reads the file.
namespace earmark::library {

/// If the file is one that format 1 analysed, here or under another name, its analyses become those of the
/// recording with this fingerprint.
void adopt_released_analyses(Database& database, const File& file, std::int64_t recording);

}  // namespace earmark::library
