#include <fmt/format.h>

#include "base/extension.hpp"
#include "base/percent.hpp"
#include "base/seal.hpp"
#include "earmark/output.hpp"
#include "earmark/playlist.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "playlist/m3u.hpp"
#include "playlist/xspf.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_playlist = 256 << 20;  // bytes

std::optional<PlaylistFormat> format_named_by(const fs::path& path) {
  const auto extension = extension_of(path);
  if (extension == ".m3u8" || extension == ".m3u") return PlaylistFormat::m3u;
  if (extension == ".xspf") return PlaylistFormat::xspf;
  return {};
}

playlist::Style style_for(const fs::path& path, const PathStyle& asked) {
  const auto folder = os::real_folder(is_stream(path) ? "" : path.parent_path());
  const auto base = asked.base.empty() ? folder : os::real_folder(asked.base);
  // Nobody knows where a stream will be saved.
  const bool has_no_base = is_stream(path) && asked.base.empty() && asked.kind == PathStyle::Kind::automatic;
  return {.kind = has_no_base ? PathStyle::Kind::absolute : asked.kind,
          .base = base,
          .is_from_music_folder = base != folder};
}

/// A label may hold anything. What no file system, or not FAT, allows in a name is spelt as in a URL.
std::string file_name(std::string_view label, std::string_view extension) {
  auto name =
      percent_encoded(printable(label), [](unsigned char byte) { return is_one_of(byte, R"(/\%:*?"<>|)"); });
  if (name.starts_with('.')) name.replace(0, 1, "%2E");  // or it would be hidden
  return fmt::format("{}.{}", name, extension);
}

bool is_free_or_ours(const fs::path& path) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return true;
  return is_sealed(naming(path, [&] { return read_file(path, largest_playlist); }));
}

}  // namespace

PlaylistFormat check_playlist_file(const fs::path& path) {
  const auto format = format_named_by(path);
  // People's playlists start in many ways, so a file with a playlist's extension is taken for one.
  check_output(path, OutputFormat{.name = "an M3U or XSPF playlist",
                                  .extensions = ".m3u8 .m3u .xspf",
                                  .first_bytes = format ? "" : playlist_start});
  return format.value_or(PlaylistFormat::m3u);
}

PlaylistFormat playlist_format(std::string_view extension) {
  if (const auto format = format_named_by(file_name("list", extension))) return *format;
  throw Error(fmt::format("Earmark writes playlists as m3u8, m3u or xspf, not {}", extension));
}

WrittenPlaylist write_playlist(const Playlist& playlist, const fs::path& path, const PathStyle& style) {
  const bool is_xspf = check_playlist_file(path) == PlaylistFormat::xspf;
  const auto write = is_xspf ? playlist::to_xspf : playlist::to_m3u;
  auto text = write(playlist, style_for(path, style));
  if (!is_stream(path)) text.bytes = sealed(text.bytes, is_xspf ? CommentStyle::markup : CommentStyle::m3u);
  return {.path = path, .copy = save_output(path, text.bytes), .notes = std::move(text.notes)};
}

std::vector<WrittenPlaylist> write_playlists(const std::vector<Playlist>& playlists, const fs::path& folder,
                                             const PathStyle& style, std::string_view extension) {
  playlist_format(extension);  // refuses any other before the folder is made
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw Error(folder.native() + ": " + failure.message());

  std::vector<WrittenPlaylist> written;
  for (const auto& playlist : playlists) {
    const auto path = folder / file_name(playlist.name, extension);
    try {
      if (!is_free_or_ours(path))
        throw Error(path.native() + ": it was made or edited by someone else, so it was left alone");
      written.push_back(write_playlist(playlist, path, style));
    } catch (const Error& error) {
      written.push_back({.path = path, .failure = error.what()});
    }
  }
  return written;
}

}  // namespace earmark
