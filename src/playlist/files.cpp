#include <fmt/format.h>

#include <algorithm>

#include "base/extension.hpp"
#include "base/percent.hpp"
#include "base/seal.hpp"
#include "earmark/output.hpp"
#include "earmark/playlist.hpp"
#include "earmark/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "playlist/m3u.hpp"
#include "playlist/rekordbox.hpp"
#include "playlist/xspf.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_playlist = 256 << 20;  // bytes

std::optional<PlaylistFormat> format_named_by(const fs::path& path) {
  const auto extension = extension_of(path);
  if (extension == ".m3u8" || extension == ".m3u") return PlaylistFormat::m3u;
  if (extension == ".xspf") return PlaylistFormat::xspf;
  if (extension == ".xml") return PlaylistFormat::rekordbox;
  return {};
}

/// `path` is empty for a stream or a download.
playlist::Style style_for(const fs::path& path, const PathStyle& asked, PlaylistFormat format) {
  check_path_style(asked, format);
  const auto folder = os::real_folder(path.parent_path());
  const auto base = asked.base.empty() ? folder : os::real_folder(asked.base);
  // Nobody knows where a stream will be saved.
  const bool has_no_base = path.empty() && asked.base.empty() && asked.kind == PathStyle::Kind::automatic;
  const bool is_absolute = has_no_base || format == PlaylistFormat::rekordbox;
  auto maps = asked.maps;
  for (auto& map : maps) map.from = os::real_folder(map.from).parent_path();
  return {.kind = is_absolute ? PathStyle::Kind::absolute : asked.kind,
          .base = base,
          .is_from_music_folder = base != folder,
          .maps = std::move(maps)};
}

playlist::Text text_of(const Playlist& list, PlaylistFormat format, const playlist::Style& style) {
  auto write = playlist::to_m3u;
  if (format == PlaylistFormat::xspf) write = playlist::to_xspf;
  if (format == PlaylistFormat::rekordbox) write = playlist::to_rekordbox;
  auto text = write(list, style);
  std::ranges::move(playlist::notes_on_maps(list, style), std::back_inserter(text.notes));
  return text;
}

/// XML may be anything, such as another program's library.
void check_is_rekordbox(const fs::path& path) {
  std::error_code ignored;
  if (is_stream(path) || !fs::is_regular_file(path, ignored)) return;
  const auto bytes = naming(path, [&] { return read_file(path, largest_playlist); });
  if (bytes.empty() || bytes.find("<DJ_PLAYLISTS") != std::string::npos) return;
  throw Error(path.native() + ": it exists and is another kind of file, so it was left alone");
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
  check_output(path, OutputFormat{.name = "an M3U, XSPF or Rekordbox playlist",
                                  .extensions = ".m3u8 .m3u .xspf .xml",
                                  .first_bytes = format ? "" : playlist_start});
  if (format == PlaylistFormat::rekordbox) check_is_rekordbox(path);
  return format.value_or(PlaylistFormat::m3u);
}

PlaylistFormat playlist_format(std::string_view extension) {
  if (const auto format = format_named_by(file_name("list", extension))) return *format;
  throw Error(fmt::format("Earmark writes playlists as m3u8, m3u, xspf or xml, not {}", extension));
}

PathMap parse_path_map(std::string_view text) {
  const auto equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == text.size()) {
    throw Error(fmt::format("\"{}\" is not two folders, as in /mnt/music=/Volumes/Music", text));
  }
  return {.from = text.substr(0, equals), .to = std::string(text.substr(equals + 1))};
}

void check_path_style(const PathStyle& style, PlaylistFormat format) {
  const bool is_for_rekordbox = format == PlaylistFormat::rekordbox;
  if (style.kind == PathStyle::Kind::relative && (is_for_rekordbox || !style.maps.empty())) {
    throw Error(is_for_rekordbox ? "Rekordbox XML cannot hold relative paths"
                                 : "paths that are mapped cannot be relative");
  }
  for (const auto& map : style.maps) {
    const bool is_whole = map.to.starts_with('/') || playlist::is_on_windows(map.to);
    if (is_whole && printable(map.to) == map.to) continue;
    throw Error(fmt::format("\"{}\" is not a whole path, such as /Volumes/Music or D:\\Music", map.to));
  }
}

std::string playlist_text(const Playlist& playlist, PlaylistFormat format, const PathStyle& style) {
  return text_of(playlist, format, style_for({}, style, format)).bytes;
}

WrittenPlaylist write_playlist(const Playlist& playlist, const fs::path& path, const PathStyle& style) {
  const auto format = check_playlist_file(path);
  auto list = playlist;
  if (list.name.empty() && format == PlaylistFormat::rekordbox) list.name = path.stem();
  auto text = text_of(list, format, style_for(is_stream(path) ? "" : path, style, format));
  const auto comments = format == PlaylistFormat::m3u ? CommentStyle::m3u : CommentStyle::markup;
  if (!is_stream(path)) text.bytes = sealed(text.bytes, comments);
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
