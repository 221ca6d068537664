#include "earmark/output.hpp"

#include <unistd.h>

#include "os/files.hpp"

namespace earmark {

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

void write_output(const std::filesystem::path& path, std::string_view bytes) { write_file(path, bytes); }

}  // namespace earmark
