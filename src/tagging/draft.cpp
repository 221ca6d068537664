#include "tagging/draft.hpp"

#include <algorithm>

#include "os/replacing.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;

constexpr auto changed_meanwhile = "another program changed it meanwhile";

/// Opening the file makes a network drive ask its server, where a mere look may get an old answer.
os::Stamp fresh_stamp(const fs::path& path) { return tagfile::Source(path).stamp(); }

}  // namespace

void check_replaceable(const fs::path& path, const tagfile::Source& file, bool split_links) {
  if (is_read_only(path)) throw Error("it is read-only");
  if (!os::can_create_in(path.parent_path())) throw Error("its folder is read-only");
  if (!split_links && os::has_other_names(file.descriptor())) {
    throw Error("it has other hard links, which would keep the old tags; ask to split links if that is fine");
  }
}

Draft::Name::~Name() {
  std::error_code ignored;
  fs::remove(path, ignored);
}

Draft::Draft(fs::path path, const tagfile::Source& original, tagfile::Splices splices, bool keep_time)
    : name_{std::move(path)}, original_(original.stamp()) {
  auto file = os::create_private(name_.path);
  std::ranges::stable_sort(
      splices, {}, [](const tagfile::Splice& splice) { return std::pair(splice.old.at, splice.old.length); });
  tagfile::Offset at = 0;
  for (const auto& splice : splices) {
    if (splice.old.at < at) tagfile::throw_damaged();
    os::copy_range(original.descriptor(), at, splice.old.at, file.get());
    write_all(file.get(), splice.bytes);
    at = splice.old.end();
  }
  os::copy_range(original.descriptor(), at, original.size(), file.get());
  os::copy_permissions(original.descriptor(), file.get());
  if (keep_time) os::copy_times(original.descriptor(), file.get());
  os::start_sync(file.get());  // the disk can work while the draft is checked
  content_.emplace(std::move(file));
}

void Draft::replace(const fs::path& original, const std::function<void()>& check) const {
  check();
  if (fresh_stamp(original) != original_) throw Error(changed_meanwhile);
  if (!os::exchange(original, name_.path)) {
    std::error_code failure;
    fs::rename(name_.path, original, failure);
    if (failure) throw SystemError(failure.message());
    return;
  }
  // Another program may have come between the checks and the exchange. Then it gets its file back.
  try {
    check();
    const auto replaced = os::Stamp::of(name_.path);
    if (replaced && (replaced->size != original_.size || replaced->modified != original_.modified)) {
      throw Error(changed_meanwhile);
    }
  } catch (...) {
    os::exchange(original, name_.path);
    throw;
  }
}

}  // namespace earmark::tagging
