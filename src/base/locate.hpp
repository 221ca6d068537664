#pragma once

#include <filesystem>
#include <string>

/// From a name that a person or another program has spelt to the file that it means.
namespace earmark {

/// The file that a track's name stands for: the name itself, or `Album.flac` for `Album.flac#3`.
std::string file_of(const std::string& name);

/// The name in a table's cell, from the table's folder. It may have Windows's separators, or be in another of
/// Unicode's forms than the file's. If no file is found, it stays as it is spelt.
std::string locate(const std::filesystem::path& folder, const std::string& cell);

}  // namespace earmark
