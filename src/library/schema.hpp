#pragma once

#include <filesystem>
#include <memory>

#include "base/database.hpp"
#include "earmark/settings.hpp"

namespace earmark::library {

/// The file that the settings mean.
std::filesystem::path library_path(const Settings& settings);

/// Opens that file, creating or migrating it as needed. A damaged library is set aside, and a new one begun.
std::unique_ptr<Database> open_library(const Settings& settings);

}  // namespace earmark::library
