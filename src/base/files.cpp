#include "base/files.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>

namespace earmark {
namespace fs = std::filesystem;
namespace {

void write_all(const Descriptor& file, std::string_view bytes, const fs::path& name) {
  if (!file) throw_errno(name.native());
  while (!bytes.empty()) {
    const auto written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_errno(name.native());
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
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

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto file = open_regular(path);
  const auto size = lseek(file.get(), 0, SEEK_END);
  if (size < 0) throw_errno();
  if (std::cmp_greater(size, limit)) throw Error(fmt::format("larger than the limit of {} MiB", limit >> 20));
  std::string bytes(size, '\0');
  for (off_t done = 0; done < size;) {
    const auto count = pread(file.get(), bytes.data() + done, size - done, done);
    if (count < 0) throw_errno();
    if (count == 0) throw SystemError("it shrank while being read");
    done += count;
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {  // such as /dev/stdout, which must not be replaced
    return write_all(Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)), bytes, path);
  }
  const auto target = exists ? fs::canonical(path) : path;
  const auto draft = target.parent_path() / fmt::format(".earmark-{:08x}.tmp", std::random_device()());
  try {
    const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    write_all(file, bytes, path);
    if (exists) fchmod(file.get(), old.st_mode & 0777);  // FAT has no modes, and may refuse
    if (fsync(file.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0) throw_errno(path.native());
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

const fs::path& resource_folder() {
  static const fs::path folder = [] {
    static const char in_this_library = 0;
    Dl_info info{};
    dladdr(&in_this_library, &info);
    return fs::canonical(info.dli_fname).parent_path() / "earmark";
  }();
  return folder;
}

}  // namespace earmark
