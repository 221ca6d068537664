#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "earmark/model.hpp"
#include "earmark/settings.hpp"

namespace earmark::app {

struct Options {
  std::vector<std::filesystem::path> paths;  ///< to scan and watch
  std::vector<Model> models;
  Settings settings;  ///< its notices come from any thread, one at a time
  int port = 0;       ///< 0 for any that is free
  bool opens_browser = true;
  std::function<void(const std::string&)> announce;  ///< given the address, once it can be used
};

}  // namespace earmark::app

/// Serves the app until Ctrl-C or a request to end, and then ends the process. Throws if it cannot start.
/// It is in a module of its own, so that no other verb has to load the HTTP library and OpenSSL.
extern "C" __attribute__((visibility("default"))) void earmark_serve(const earmark::app::Options& options);
