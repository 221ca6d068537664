#include "library/folder_reader.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "library/kinds.hpp"
#include "library/walk.hpp"
#include "os/entries.hpp"
#include "os/folders.hpp"

namespace earmark::library {
namespace {

using os::FileKind;

constexpr std::size_t batch_size = 16;  // entries for one thread: about an album

}  // namespace

struct FolderReader::Listed {
  std::string path;
  std::string real_path;
  os::OpenFolder open;
};

std::string below(std::string folder, std::string_view name) {
  if (!folder.ends_with('/')) folder += '/';
  folder += name;
  return folder;
}

FolderReader::FolderReader(const Settings& settings, std::function<void()> report)
    : settings_(settings), pool_(job_count(settings.jobs), std::move(report)) {}

std::future<NamedPath> FolderReader::look_at(const std::string& path) {
  return pool_.add(path, [this, path] {
    NamedPath named{.kind = os::status_of(path).kind};
    if (named.kind != FileKind::folder) return named;
    named.real_path = os::real_path(path);
    named.contents = read(path, named.real_path);
    return named;
  });
}

std::future<FolderContents> FolderReader::read(const std::string& path, const std::string& real_path) {
  return pool_.add(path, [this, path, real_path] { return list(path, real_path); });
}

FolderContents FolderReader::list(const std::string& path, const std::string& real_path) {
  std::shared_ptr<const Listed> folder;
  const auto open = [&] {
    folder =
        std::make_shared<Listed>(Listed{.path = path, .real_path = real_path, .open = os::OpenFolder(path)});
  };
  if (const auto failure = failure_of(open)) return {.failure = *failure};
  const auto& names = folder->open.names();
  if (std::ranges::binary_search(names, ignore_marker)) return {.is_marked = true};

  FolderContents contents{.divisions = divisions_in(below(real_path, ""), names)};
  for (std::size_t first = 0; first < names.size(); first += batch_size) {
    contents.batches.push_back(pool_.add(path, [this, folder, first] { return examine(*folder, first); }));
  }
  return contents;
}

std::vector<FolderEntry> FolderReader::examine(const Listed& folder, std::size_t first) {
  const auto& names = folder.open.names();
  const auto end = std::min(first + batch_size, names.size());
  std::vector<FolderEntry> entries;
  entries.reserve(end - first);
  for (auto i = first; i < end; ++i) {
    const auto& name = names[i];
    const auto path = below(folder.path, name);
    const auto real_path = below(folder.real_path, name);
    if (is_left_out(path, settings_) || is_left_out(real_path, settings_)) continue;

    // The listing often tells enough, which spares a request.
    const auto listed_kind = folder.open.listed_kind(i);
    if (listed_kind == FileKind::file && is_never_music(name)) continue;
    FolderEntry entry{.name = name, .status = {.kind = FileKind::folder}};
    if (listed_kind != FileKind::folder) entry.status = folder.open.link_status_of(name);

    if (entry.status.kind == FileKind::folder) {
      entry.contents = read(path, real_path);
    } else if (entry.status.kind == FileKind::file) {
      const auto medium = medium_of(path);
      if (!medium) continue;
      entry.medium = *medium;
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace earmark::library
