#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>

namespace earmark::cli {

/// Gives the verb's options their defaults from a config file, where the command line leaves room. An empty
/// `file` stands for the user's own, which need not exist.
void apply_config(CLI::App& verb, std::filesystem::path file);

/// Whether the option has its value from the config file, and not from the command line.
bool is_from_config(const CLI::Option& option);

}  // namespace earmark::cli
