#pragma once

#include <string>
#include <vector>

#include "earmark/settings.hpp"

/// Questions about the real paths that the library holds.
namespace earmark::collection {

bool is_there(const std::string& path);

/// Whether the path is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);

/// The settings' excludes: patterns as in a scan, and files and folders by name.
class Excludes {
 public:
  explicit Excludes(const Settings& settings);
  bool match(const std::string& real_path) const;

 private:
  const Settings& settings_;
  std::vector<std::string> real_paths_;
};

}  // namespace earmark::collection
