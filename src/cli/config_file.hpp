#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace earmark::cli {

/// One key of the config file.
struct Default {
  std::string verb;  ///< its section; empty at the top of the file
  std::string key;
  std::vector<std::string> values;

  /// "scan.format", or "jobs".
  std::string name() const { return verb.empty() ? key : verb + '.' + key; }
};

/// The keys of a TOML file, with "~/" in values expanded. Errors give the cause without the file's name.
std::vector<Default> read_config(const std::filesystem::path& file);

}  // namespace earmark::cli
