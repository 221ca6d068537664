#include "os/files.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>

#include "earmark/text.hpp"

namespace earmark {
namespace fs = std::filesystem;
namespace {

bool is_standard_output(const fs::path& path) {
  std::error_code ignored;
  return fs::equivalent(path, "/dev/stdout", ignored);
}

void replace_file(const fs::path& path, std::string_view bytes) {
  if (is_read_only(path)) throw Error("it is read-only");
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  const auto target = exists ? fs::canonical(path) : path;
  const auto draft = target.parent_path() / fmt::format(".earmark-{:08x}.tmp", std::random_device()());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) throw_errno();
  try {
    write_all(file.get(), bytes);
    if (exists) fchmod(file.get(), old.st_mode & 0777);  // FAT has no modes, and may refuse
    if (fsync(file.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0) throw_errno();
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace

void throw_errno(std::string_view what) {
  const auto cause = std::generic_category().message(errno);
  throw SystemError(what.empty() ? cause : fmt::format("{}: {}", what, cause));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor open_regular(const fs::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat info {};
  if (!file || fstat(file.get(), &info) != 0) throw_errno();
  if (!S_ISREG(info.st_mode)) throw SystemError("not a regular file");
  return file;
}

void read_all(int file, std::int64_t at, std::span<char> buffer) {
  while (!buffer.empty()) {
    const auto count = pread(file, buffer.data(), buffer.size(), at);
    if (count < 0) throw_errno();
    if (count == 0) throw SystemError("it shrank while being read");
    buffer = buffer.subspan(count);
    at += count;
  }
}

void write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw_errno();
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto file = open_regular(path);
  const auto size = lseek(file.get(), 0, SEEK_END);
  if (size < 0) throw_errno();
  if (std::cmp_greater(size, limit)) throw Error(fmt::format("larger than the limit of {} MiB", limit >> 20));
  std::string bytes(size, '\0');
  read_all(file.get(), 0, bytes);
  return bytes;
}

bool is_read_only(const fs::path& path) {
  struct stat info {};
  return stat(path.c_str(), &info) == 0 &&
         ((info.st_mode & 0222) == 0 || faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0);
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || is_standard_output(path);
}

void write_file(const fs::path& path, std::string_view bytes) {
  naming(path, [&] {
    if (!is_stream(path)) return replace_file(path, bytes);
    const Descriptor stream(is_standard_output(path) ? dup(STDOUT_FILENO)
                                                     : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream) throw_errno();
    if (isatty(stream.get()) == 0) return write_all(stream.get(), bytes);
    // A terminal would act on the escapes in a name.
    auto lines = split(bytes, '\n');
    for (auto& line : lines) line = printable(line);
    write_all(stream.get(), fmt::to_string(fmt::join(lines, "\n")));
  });
}

const fs::path& resource_folder() {
  static const fs::path folder = [] {
    static const char in_this_library = 0;
    Dl_info info{};
    dladdr(&in_this_library, &info);
    const auto here = fs::canonical(info.dli_fname).parent_path();
    return fs::exists(here / "earmark-worker") ? here : here / "earmark";
  }();
  return folder;
}

}  // namespace earmark
