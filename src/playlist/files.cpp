#include <fmt/format.h>

#include "earmark/output.hpp"
#include "earmark/playlist.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "playlist/m3u.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_playlist = 256 << 20;

PathStyle resolved(PathStyle style, const fs::path& folder) {
  style.base = fs::weakly_canonical(fs::absolute(style.base.empty() ? folder / "." : style.base));
  return style;
}

/// A label may hold anything. What no file system, or not FAT, allows in a name is spelt as in a URL.
std::string file_name(std::string_view label, std::string_view extension) {
  std::string name;
  for (const char c : printable(label)) {
    const bool allowed =
        std::string_view("/\\%:*?\"<>|").find(c) == std::string_view::npos && (c != '.' || !name.empty());
    name += allowed ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return fmt::format("{}.{}", name, extension);
}

}  // namespace

void write_playlist(const Playlist& playlist, const fs::path& path, const PathStyle& style) {
  check_output(path, playlist_start);
  write_output(path, m3u::text_of(playlist, resolved(style, path.parent_path())));
}

std::vector<WrittenPlaylist> write_playlists(const std::vector<Playlist>& playlists, const fs::path& folder,
                                             const PathStyle& style, std::string_view extension) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error(folder.native() + ": " + failure.message());

  std::vector<WrittenPlaylist> written;
  for (const auto& playlist : playlists) {
    const auto path = folder / file_name(playlist.name, extension);
    const auto refusal = failure_of([&] {
      naming(path, [&] {
        if (fs::exists(fs::symlink_status(path, failure)) &&
            !m3u::is_sealed(read_file(path, largest_playlist)))
          throw Error("it was made or edited by someone else, so it was left alone");
      });
      write_file(path, m3u::sealed(m3u::text_of(playlist, resolved(style, folder))));
    });
    written.push_back({path, refusal.value_or("")});
  }
  return written;
}

}  // namespace earmark
