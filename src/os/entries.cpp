#include "os/entries.hpp"

#include <dirent.h>

#include <algorithm>
#include <cerrno>

#include "os/files.hpp"

namespace earmark::os {
namespace {

std::optional<FileKind> kind_of(const dirent& entry) {
  if (entry.d_type == DT_REG) return FileKind::file;
  if (entry.d_type == DT_DIR) return FileKind::folder;
  return {};
}

}  // namespace

OpenFolder::OpenFolder(const std::string& path) {
  DIR* const stream = opendir(path.c_str());
  if (stream == nullptr) throw_errno();
  stream_.reset(stream, closedir);
  descriptor_ = dirfd(stream);

  std::vector<std::pair<std::string, std::optional<FileKind>>> entries;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(stream);
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") entries.emplace_back(name, kind_of(*entry));
  }
  if (errno != 0) throw_errno();
  std::ranges::sort(entries);
  for (auto& [name, kind] : entries) {
    names_.push_back(std::move(name));
    kinds_.push_back(kind);
  }
}

bool is_missing(const std::string& path) { return status_of(path).kind == FileKind::missing; }

}  // namespace earmark::os
