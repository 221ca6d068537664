#include "report/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/path_text.hpp"
#include "base/percent.hpp"
#include "earmark/text.hpp"
#include "os/folders.hpp"

namespace earmark::report {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string_view>;

constexpr auto npos = std::string_view::npos;

std::string last_name(const fs::path& folder) { return folder.parent_path().filename(); }

/// It stays UTF-8 and escapes little, so that pages stay small.
std::string url_of(std::string_view path) {
  const bool is_plain = printable(path) == path;
  return percent_encoded(path, [&](unsigned char byte) {
    return byte < ' ' || (byte >= 0x7f && !is_plain) || is_one_of(byte, R"(%#?\)");
  });
}

std::string_view common_folder(const Paths& files) {
  auto folder = folder_of(files[0]);
  for (const auto file : files) {
    while (!file.starts_with(folder)) folder = folder_of(folder.substr(0, folder.size() - 1));
  }
  return folder;
}

void find_music_folders(const Paths& files, std::string_view home, Paths& found) {
  const auto common = common_folder(files);
  if (!home.starts_with(common)) {
    found.push_back(common);
    return;
  }
  std::map<std::string_view, Paths> branches;
  for (const auto file : files) {
    const auto slash = file.find('/', common.size());
    branches[slash == npos ? common : file.substr(0, slash + 1)].push_back(file);
  }
  for (const auto& [branch, below] : branches) {
    if (branch == common) {
      found.push_back(common);
    } else {
      find_music_folders(below, home, found);
    }
  }
}

/// Whether a relative path names no folder but its last, and that is not the user's name.
bool is_discreet(const fs::path& way, std::string_view user) {
  const auto names = std::ranges::count_if(
      way, [](const fs::path& part) { return !part.empty() && part != "." && part != ".."; });
  return names == 0 || (names == 1 && last_name(way) != user);
}

/// The name of a hidden link in `folder` that leads along `way`, or nothing if the folder cannot hold one.
std::string link_in(const fs::path& folder, const fs::path& way) {
  for (int number = 1;; ++number) {
    auto name = fmt::format(".earmark-music-{}", number);
    std::error_code failure;
    if (fs::read_symlink(folder / name, failure) == way) return name;
    fs::create_directory_symlink(way, folder / name, failure);
    if (!failure) return name;
    if (failure != std::errc::file_exists) return {};
  }
}

/// How much of the start of the text is a folder, with its final slash.
std::size_t length_of_folder(std::string_view text) {
  std::size_t length = 0;
  std::error_code ignored;
  for (auto slash = text.find('/', 1); slash != npos; slash = text.find('/', slash + 1)) {
    if (!fs::is_directory(text.substr(0, slash), ignored)) break;
    length = slash + 1;
  }
  if (!text.starts_with('/')) return length;

  // An absolute path may go on through folders that have gone. Only the words after it tell where it ends.
  const auto end = std::min({text.find(", ", length), text.find(": ", length), text.find(" /", length)});
  const auto last_slash = text.substr(0, end).rfind('/');
  return last_slash == 0 ? 0 : last_slash + 1;
}

}  // namespace

Places::Places(const Paths& files, const fs::path& page_folder, bool may_link) {
  const std::string home = os::real_folder("/" / os::home_folder());
  const auto user = last_name(home);
  const auto page = os::real_folder(page_folder);
  Paths found;
  if (!files.empty()) find_music_folders(files, home, found);
  std::ranges::sort(found);

  for (const auto path : found) {
    MusicFolder folder{.path = std::string(path)};
    if (found.size() > 1) folder.name = last_name(path) == user ? "~/" : printable(last_name(path)) + '/';
    const auto way = fs::path(path).lexically_relative(page) / "";
    if (is_discreet(way, user)) {
      folder.url = "./" + url_of(way.native());
    } else if (may_link) {
      const auto link = link_in(page, way);
      if (!link.empty()) folder.url = link + '/';
    }
    folders_.push_back(std::move(folder));
  }
}

const Places::MusicFolder* Places::holder_of(std::string_view path) const {
  // From the end, so that a folder is met before one that holds it.
  const auto found = std::find_if(folders_.rbegin(), folders_.rend(),
                                  [&](const MusicFolder& folder) { return path.starts_with(folder.path); });
  return found == folders_.rend() ? nullptr : &*found;
}

Places::Place Places::of(std::string_view file) const {
  const auto* holder = holder_of(file);
  return {.folder = static_cast<std::size_t>(holder - folders_.data()),
          .url = url_of(file.substr(holder->path.size()))};
}

std::string Places::shown_folder(std::string_view folder) const {
  const std::string real = os::real_folder(folder);
  const auto* holder = holder_of(real);
  return holder == nullptr ? "" : holder->name + real.substr(holder->path.size());
}

std::string Places::scrubbed(std::string_view message) const {
  std::string text;
  while (!message.empty()) {
    if (const auto length = length_of_folder(message); length > 0) {
      text += shown_folder(message.substr(0, length));
      message.remove_prefix(length);
    }
    const auto word = message.substr(0, std::min(message.find_first_of(" \"("), message.size()) + 1);
    text += word;
    message.remove_prefix(word.size());
  }
  return printable(text);
}

std::string Places::scrubbed_failure(std::string_view failure) const {
  const auto folder = folder_of(failure.substr(0, failure.rfind(": ")));
  return printable(shown_folder(folder)) + scrubbed(failure.substr(folder.size()));
}

std::string in_real_folder(const fs::path& file) {
  return os::real_folder(file.parent_path()) / file.filename();
}

}  // namespace earmark::report
