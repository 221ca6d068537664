#include "tagging/writers.hpp"

#include <algorithm>
#include <thread>

#include "base/parallel.hpp"
#include "tagfile/ending.hpp"

namespace earmark::tagging {
namespace {

namespace fs = std::filesystem;
using std::chrono::nanoseconds;

/// After this long, an MP3 that states no length and ends within a frame is taken to have been made so.
constexpr std::chrono::days longest_pause{7};

Version version_of(const tagfile::Source& file) { return Version::of(file.stamp()); }

/// How long ago the file changed. A time in the future, from another machine's clock, counts as now.
nanoseconds age_of(const Version& version) {
  const nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  return now - std::clamp(nanoseconds(version.modified), nanoseconds(0), now);
}

}  // namespace

bool OpenFiles::has_writer(const fs::path& real_path) {
  std::call_once(listed_, [&] { paths_ = os::files_open_for_writing(); });
  return paths_.contains(real_path);
}

WatchedFile::WatchedFile(const fs::path& real_path)
    : path_(real_path), source_(real_path), lease_(source_.descriptor()) {}

void WatchedFile::check_no_writer(OpenFiles& open_files) const {
  if (lease_.is_available() ? lease_.has_writer() : open_files.has_writer(path_)) {
    throw Error("another program is still writing it, or has it open to do so");
  }
}

Settling::Settling(std::span<const std::string_view> paths, const std::set<Version>& own_writes,
                   const Settings& settings)
    : files_(paths.size()) {
  parallel_with_progress(paths.size(), "Checking", settings, [&](std::size_t i) {
    if (paths[i].empty()) return;
    const auto stamp = os::Stamp::of(std::string(paths[i]));
    if (!stamp) return;
    const auto version = Version::of(*stamp);
    const auto age = age_of(version);
    files_[i].version = version;
    if (age < moment && !own_writes.contains(version)) {
      files_[i].settled_at = std::chrono::steady_clock::now() + (moment - age);
    }
  });
}

void Settling::wait(std::size_t index) const {
  if (is_fresh(index)) std::this_thread::sleep_until(*files_[index].settled_at);
}

void Settling::check_unchanged(std::size_t index, const tagfile::Source& file) const {
  if (files_[index].version != version_of(file)) {
    throw Error("another program changed it meanwhile, and may still be writing it");
  }
}

void check_complete(const tagfile::Source& file) {
  const auto ending = tagfile::ending_of(file);
  const bool may_go_on = ending == tagfile::Ending::mid_frame && age_of(version_of(file)) < longest_pause;
  if (ending == tagfile::Ending::cut_short || may_go_on) {
    throw Error("it is cut short, and another program may still be writing it");
  }
}

}  // namespace earmark::tagging
