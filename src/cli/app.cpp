#include <algorithm>

#include "app/serve.hpp"
#include "cli/help.hpp"
#include "cli/verbs.hpp"
#include "earmark/resources.hpp"
#include "os/process.hpp"
#include "os/stamp.hpp"

namespace earmark::cli {
namespace {

constexpr int highest_port = 65535;

/// One that is missing may be on a drive that is unplugged, and is watched for. If all are, it is a slip.
void check_any_exists(const std::vector<std::filesystem::path>& paths) {
  const auto failure_at = [](const auto& path) { return os::status_of(path).failure; };
  if (paths.empty() || std::ranges::count(paths, "", failure_at) > 0) return;
  throw Error(paths[0].native() + ": " + failure_at(paths[0]));
}

void run(app::Options options, Context& context) {
  check_any_exists(options.paths);
  options.settings = context.settings;
  options.announce = [&console = context.console](const std::string& address) {
    console.print(address + '\n');
    console.flush();
    console.say("Earmark is at that address, which is for you alone. Ctrl-C stops it.");
  };
  void* const serve = os::load_function(resource_path("earmark-app.so"), "earmark_serve");
  reinterpret_cast<decltype(&earmark_serve)>(serve)(options);
}

}  // namespace

void add_app(Context& context) {
  const auto options = std::make_shared<app::Options>();
  auto& verb = context.add_verb("app", "Listen, correct and make playlists in the browser", "~/Music");
  verb.add_option("PATH", options->paths, "Folders to scan, and to watch for new music");
  verb.add_option("--port", options->port, "The port on 127.0.0.1 (default: 0, any that is free)")
      ->check(within(0, highest_port))
      ->option_text("N");
  verb.add_flag_function(
      "--no-open", [options](std::int64_t count) { options->opens_browser = count <= 0; },
      "Only print the address, and open no browser");
  add_models(verb, options->models);
  verb.add_flag("--whole", context.settings.whole, "Hear all of each track, not excerpts")
      ->group(shared_group);
  add_excludes(verb, context.settings);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
