#include "earmark/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "os/files.hpp"

namespace earmark {
namespace {

constexpr std::size_t largest_output = std::size_t{1} << 30;  // bytes

}  // namespace

void check_output(const std::filesystem::path& path, std::string_view first_bytes) {
  std::error_code ignored;
  if (is_stream(path)) return;
  if (access((path.parent_path() / ".").c_str(), W_OK) != 0) throw_errno(path.native());
  if (!std::filesystem::exists(path, ignored)) return;
  naming(path, [&] {
    if (is_read_only(path)) throw Error("it is read-only");
    std::string head(first_bytes.size(), '\0');
    if (read(open_regular(path).get(), head.data(), head.size()) != 0 && head != first_bytes) {
      throw Error("it exists and is another kind of file, so it was left alone");
    }
  });
}

std::filesystem::path keep_copy(const std::filesystem::path& path, std::string_view new_bytes) {
  std::error_code ignored;
  if (is_stream(path) || !std::filesystem::is_regular_file(path, ignored)) return {};
  const auto old_bytes = naming(path, [&] { return read_file(path, largest_output); });
  if (old_bytes.empty() || old_bytes == new_bytes) return {};
  for (int number = 1;; ++number) {
    const std::filesystem::path copy = fmt::format("{}.{}", path.native(), number);
    if (std::filesystem::exists(std::filesystem::symlink_status(copy, ignored))) continue;
    write_file(copy, old_bytes);
    return copy;
  }
}

void write_output(const std::filesystem::path& path, std::string_view bytes) { write_file(path, bytes); }

}  // namespace earmark
