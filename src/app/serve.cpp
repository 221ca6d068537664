#include "app/serve.hpp"

#include <cstdlib>

#include "app/app.hpp"
#include "app/server.hpp"
#include "os/interrupt.hpp"
#include "os/serving.hpp"

void earmark_serve(const earmark::app::Options& options) {
  using namespace earmark;
  using namespace std::chrono_literals;
  constexpr int could_not_run = 2;  // an exit status

  os::share_memory_between_threads();
  app::App app(options);
  app::Server server(app, options.port);
  const auto& interrupted = os::catch_first_interrupt();
  options.announce(server.address());

  std::atomic<bool> has_failed = false;
  std::thread([&] {
    server.listen();
    app.settings.notice("earmark: the system no longer lets the app take connections");
    has_failed = true;
  }).detach();
  std::thread(&app::App::keep_index_current, &app).detach();
  std::thread(&app::App::keep_tidy, &app).detach();
  if (!options.paths.empty()) std::thread(&app::App::watch_paths, &app).detach();
  if (options.opens_browser) {
    std::thread([&] {
      if (!os::open_in_browser(server.address_for_browser())) {
        app.settings.notice("No browser could be opened, so open the address yourself.");
      }
    }).detach();
  }

  while (interrupted == 0 && !has_failed) std::this_thread::sleep_for(50ms);

  // Answers and analyses are on the disk already. Only tags are worth waiting for, and not a browser that
  // holds a connection open.
  app.tags.stop();
  const auto uploads = app.uploads.lock();  // held to the end, so that no more begin
  uploads->remove_all();
  std::_Exit(has_failed ? could_not_run : 0);
}
