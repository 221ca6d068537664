#include "earmark/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/extension.hpp"
#include "base/seal.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_output = std::size_t{1} << 30;  // bytes

bool is_empty_or_starts_with(const fs::path& path, std::string_view first_bytes) {
  const auto file = open_regular(path);
  const auto size = fs::file_size(path);
  std::string head(std::min<std::uintmax_t>(size, first_bytes.size()), '\0');
  read_all(file.get(), 0, head);
  return size == 0 || head == first_bytes;
}

}  // namespace

void check_output(const fs::path& path, std::string_view first_bytes) {
  if (is_stream(path)) return;
  naming(path, [&] {
    os::check_writable_folder(path.parent_path() / ".");
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return;
    if (is_read_only(path)) throw Error("it is read-only");
    if (!is_empty_or_starts_with(path, first_bytes))
      throw Error("it exists and is another kind of file, so it was left alone");
  });
}

void check_output(const fs::path& path, const OutputFormat& format) {
  check_output(path, format.first_bytes);
  const auto extension = extension_of(path);
  const auto allowed = split(format.extensions, ' ');
  if (extension.empty() || std::ranges::count(allowed, extension) > 0 || is_stream(path)) return;
  if (!format.refused.empty() && std::ranges::count(split(format.refused, ' '), extension) == 0) return;
  throw Error(fmt::format("{}: Earmark writes {} here, not {}; end the name in {}", path.native(),
                          format.name, extension, fmt::join(allowed, " or ")));
}

fs::path keep_copy(const fs::path& path, std::string_view new_bytes) {
  std::error_code ignored;
  if (is_stream(path) || !fs::is_regular_file(path, ignored)) return {};
  const auto old_bytes = naming(path, [&] { return read_file(path, largest_output); });
  if (old_bytes.empty() || old_bytes == new_bytes || is_sealed(old_bytes)) return {};
  for (int number = 1;; ++number) {
    fs::path copy = fmt::format("{}.{}", path.native(), number);
    if (fs::exists(fs::symlink_status(copy, ignored))) continue;
    write_file(copy, old_bytes);
    return copy;
  }
}

void write_output(const fs::path& path, std::string_view bytes) { write_file(path, bytes); }

fs::path save_output(const fs::path& path, std::string_view bytes) {
  auto copy = keep_copy(path, bytes);
  write_file(path, bytes);
  return copy;
}

}  // namespace earmark
