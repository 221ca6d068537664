#pragma once

#include <algorithm>
#include <charconv>
#include <string_view>

/// The parts of a path or a track's name, as views of its text. Unlike std::filesystem, these allocate
/// nothing.
namespace earmark {

/// With its last slash. It is empty for a bare name.
inline std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

/// The same, without that slash.
inline std::string_view parent_of(std::string_view path) {
  const auto folder = folder_of(path);
  return folder.empty() ? folder : folder.substr(0, folder.size() - 1);
}

/// What follows the last slash.
inline std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// The 3 of `Album.flac#3`, or 0.
inline int entry_in(std::string_view name) {
  const auto mark = name.rfind('#');
  if (mark == std::string_view::npos) return 0;
  int number = 0;
  const auto* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + mark + 1, end, number);
  return parsed.ptr == end ? std::max(number, 0) : 0;
}

/// The `Album.flac` of `Album.flac#3`. A name without such a number stays whole.
inline std::string_view without_entry(std::string_view name) {
  return entry_in(name) != 0 ? name.substr(0, name.rfind('#')) : name;
}

}  // namespace earmark
