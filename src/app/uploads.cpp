#include "app/uploads.hpp"

#include <fstream>
#include <regex>

#include "app/json.hpp"
#include "os/folders.hpp"
#include "os/serving.hpp"

namespace earmark::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 4;
constexpr std::size_t largest_file = 1'000'000'000;  // bytes: 20 minutes of 96 kHz stereo in floats
constexpr std::size_t random_size = 8;               // bytes, in the name of a run's folder
constexpr const char* lock_name = "lock";

fs::path all_runs() {
  const auto data = os::data_folder();
  if (data.empty()) throw Error("there is no home folder to keep a copy of the file in");
  return data / "earmark/mixes";
}

void remove_quietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

/// With its dot. The format is told by it.
std::string extension_of(const std::string& name) {
  static const std::regex plain(R"(\.[A-Za-z0-9]{1,5})");
  const std::string extension = fs::path(name).extension();
  return std::regex_match(extension, plain) ? extension : "";
}

}  // namespace

Uploads::Uploads() {
  failure_of([] {
    for (const auto& run : os::names_in(all_runs())) {
      if (os::FileLock(all_runs() / run / lock_name).try_lock()) remove_quietly(all_runs() / run);
    }
  });
}

std::int64_t Uploads::begin(const std::string& name, std::size_t size) {
  if (size > largest_file) throw Refusal(status::too_large, name + " is larger than the limit of 1 GB");
  if (!lock_) {
    folder_ = os::real_path(all_runs()) / os::random_hex(random_size);
    os::create_private_file(folder_ / lock_name);
    lock_.emplace(folder_ / lock_name).try_lock();
  }
  if (files_.size() == most_files) {
    remove_quietly(fs::path(files_.front().track.path).parent_path());
    files_.pop_front();
  }
  // Each has a folder to itself, so that none can be taken for the cue sheet of another.
  const auto number = ++begun_;
  const auto path = folder_ / std::to_string(number) / ("mix" + extension_of(name));
  os::create_private_file(path);
  files_.push_back({.number = number, .name = name, .track = {.path = path}, .missing = size});
  return number;
}

void Uploads::append(std::int64_t number, std::string_view bytes) {
  auto& file = find(number);
  if (bytes.size() > file.missing) throw Refusal(status::too_large, file.name + " is larger than was said");
  std::ofstream copy(file.track.path, std::ios::binary | std::ios::app);
  if (!(copy << bytes << std::flush)) throw_errno("no copy of " + file.name + " could be kept");
  file.missing -= bytes.size();
}

Uploads::File& Uploads::whole(std::int64_t number) {
  auto& file = find(number);
  if (file.missing > 0) throw Refusal(status::conflict, "only a part of " + file.name + " has come");
  return file;
}

std::string Uploads::with_names(std::string message) const {
  for (const auto& file : files_) {
    const auto at = message.find(file.track.path);
    if (at != std::string::npos) message.replace(at, file.track.path.size(), file.name);
  }
  return message;
}

void Uploads::remove_all() {
  if (lock_) remove_quietly(folder_);
  lock_.reset();
  files_.clear();
}

Uploads::File& Uploads::find(std::int64_t number) {
  const auto found = std::ranges::find(files_, number, &File::number);
  if (found == files_.end()) throw Refusal(status::not_found, "that file is no longer here; choose it again");
  files_.splice(files_.end(), files_, found);
  return *found;
}

}  // namespace earmark::app
