#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>

#include "cli/verbs.hpp"

namespace {

/// A closed standard stream is given a file that cannot be written, or the next file opened would get the
/// output.
void fill_closed_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using namespace earmark::cli;
  fill_closed_streams();
  std::signal(SIGXFSZ, SIG_IGN);  // so that passing a limit on file size is an error like a full disk

  // Learning makes and frees large matrices all the time. Reusing their memory saves a third of its time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);

  Context context;
  auto& [app, console, settings] = context;
  settings.progress = [&context](const earmark::Progress& progress) { context.console.show(progress); };
  try {
    app.set_version_flag("--version", "earmark " EARMARK_VERSION);
    app.require_subcommand(0, 1);
    for (const auto add : {add_scan, add_train, add_evaluate, add_features, add_tag, add_undo, add_similar,
                           add_playlist, add_explain, add_report, add_manual}) {
      add(context);
    }
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) return std::cerr << app.help(), 2;
    console.flush();
    return console.exit_status();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    console.say(std::string("earmark: ") + error.what() + " (see --help)");
  } catch (const std::bad_alloc&) {
    console.say("earmark: out of memory");
  } catch (const std::exception& error) {
    console.say(std::string("earmark: ") + error.what());
  }
  return 2;
}
