#include "os/folders.hpp"

#include <unistd.h>

#include <cstdlib>

#include "os/files.hpp"

namespace earmark::os {
namespace {

/// The XDG specification has a relative path ignored.
std::filesystem::path absolute_path_in(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace

void check_writable_folder(const std::filesystem::path& folder) {
  if (access(folder.c_str(), W_OK) != 0) throw_errno();
}

std::filesystem::path home_folder() { return absolute_path_in("HOME"); }

std::filesystem::path config_folder() {
  if (auto chosen = absolute_path_in("XDG_CONFIG_HOME"); !chosen.empty()) return chosen;
  const auto home = home_folder();
  return home.empty() ? home : home / ".config";
}

}  // namespace earmark::os
