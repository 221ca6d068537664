#pragma once

#include "earmark/examples.hpp"

namespace earmark::training {

/// An example for each row of a CSV file. Its paths start at the file's folder.
Examples read_example_table(const std::filesystem::path& file, const ExampleOptions& options);

}  // namespace earmark::training
