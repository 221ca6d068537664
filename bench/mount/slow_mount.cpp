// Shows a folder, read-only, as a slow drive would: slow-mount nas|disk FOLDER MOUNT_POINT.
// Every request waits 5 ms, and all reads share 100 MB/s. A NAS lets many requests wait at once, and a disk
// serves one at a time. Once it is unmounted, it prints the requests and the bytes that it served.

#define FUSE_USE_VERSION 31

#include <dirent.h>
#include <fuse3/fuse.h>
#include <fuse3/fuse_lowlevel.h>
#include <linux/fuse.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto latency = 5ms;
constexpr auto time_a_byte = 10ns;
constexpr int most_requests_at_once = 64;  // on a NAS

std::string folder;
std::atomic<std::int64_t> requests;
std::atomic<std::int64_t> bytes;

/// Waits until the line has carried this many bytes, after those that it has already.
void transfer(std::int64_t count) {
  static std::mutex mutex;
  static Clock::time_point free_at;
  std::unique_lock lock(mutex);
  free_at = std::max(free_at, Clock::now()) + count * time_a_byte;
  const auto arrival = free_at;
  lock.unlock();
  bytes += count;
  std::this_thread::sleep_until(arrival);
}

void* start(fuse_conn_info* connection, fuse_config* config) {
  connection->max_background = most_requests_at_once;
  connection->congestion_threshold = most_requests_at_once;
  config->use_ino = 1;
  return nullptr;
}

int get_status(const char* path, struct stat* status, fuse_file_info*) {
  return lstat((folder + path).c_str(), status) == 0 ? 0 : -errno;
}

/// Gives names and kinds alone, so that each file's size and time cost another request.
int list_folder(const char* path, void* list, fuse_fill_dir_t add, off_t, fuse_file_info*,
                fuse_readdir_flags) {
  DIR* stream = opendir((folder + path).c_str());
  if (stream == nullptr) return -errno;
  while (const dirent* entry = readdir(stream)) {
    const struct stat status = {.st_ino = entry->d_ino,
                                .st_mode = static_cast<mode_t>(DTTOIF(entry->d_type))};
    add(list, entry->d_name, &status, 0, {});
  }
  closedir(stream);
  return 0;
}

int open_file(const char* path, fuse_file_info* file) {
  const int descriptor = open((folder + path).c_str(), O_RDONLY);
  if (descriptor < 0) return -errno;
  file->fh = descriptor;
  return 0;
}

int read_file(const char*, char* buffer, std::size_t size, off_t offset, fuse_file_info* file) {
  const auto count = pread(static_cast<int>(file->fh), buffer, size, offset);
  if (count < 0) return -errno;
  transfer(count);
  return static_cast<int>(count);
}

int close_file(const char*, fuse_file_info* file) { return close(static_cast<int>(file->fh)); }

/// Answers one request at a time, until the folder is unmounted.
void serve(fuse_session* session) {
  fuse_buf request{};
  while (fuse_session_receive_buf(session, &request) > 0) {
    const auto kind = static_cast<const fuse_in_header*>(request.mem)->opcode;
    const bool reaches_drive = kind != FUSE_INIT && kind != FUSE_FORGET && kind != FUSE_BATCH_FORGET;
    if (reaches_drive) {
      ++requests;
      std::this_thread::sleep_for(latency);
    }
    fuse_session_process_buf(session, &request);
  }
  std::free(request.mem);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const int thread_count = std::string(argv[1]) == "disk" ? 1 : most_requests_at_once;
  folder = argv[2];
  const fuse_operations operations{.getattr = get_status,
                                   .open = open_file,
                                   .read = read_file,
                                   .release = close_file,
                                   .readdir = list_folder,
                                   .init = start};
  fuse_args arguments = FUSE_ARGS_INIT(1, argv);
  fuse* system = fuse_new(&arguments, &operations, sizeof operations, nullptr);
  if (system == nullptr || fuse_mount(system, argv[3]) != 0) return 1;
  std::cout << "mounted\n" << std::flush;

  std::vector<std::thread> threads;
  for (int i = 0; i < thread_count; ++i) threads.emplace_back(serve, fuse_get_session(system));
  for (auto& thread : threads) thread.join();
  std::cout << requests << ' ' << bytes << '\n';
}
