#pragma once

#include "earmark/examples.hpp"

namespace earmark::training {

/// The file that an example's name stands for: the name itself, or `Album.flac` for `Album.flac#3`.
std::string file_of(const std::string& name);

/// An example for each row of a CSV file. Its paths start at the file's folder.
Examples read_example_table(const std::filesystem::path& file, const ExampleOptions& options);

}  // namespace earmark::training
