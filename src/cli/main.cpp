#include <span>

#include "cli/help.hpp"
#include "cli/verbs.hpp"
#include "earmark/error.hpp"
#include "os/terminal.hpp"

namespace {

constexpr int could_not_run = 2;  // an exit status

/// The words after the program's name, last first as CLI11 takes them. `help VERB` is `VERB --help`.
std::vector<std::string> arguments(const CLI::App& app, std::span<char*> given) {
  std::vector<std::string> words(given.rbegin(), given.rend());
  if (words.back() == "help") {
    words.pop_back();
    words.insert(words.begin(), "--help");
  }
  const auto& first = words.back();
  const auto is_named = [&](const CLI::App* verb) { return verb->check_name(first); };
  if (app.get_subcommands(is_named).empty() && app.get_option_no_throw(first) == nullptr) {
    throw earmark::Error(fmt::format("\"{}\" is not a command; start with one of {}", first,
                                     earmark::cli::verb_names(app, ", ")));
  }
  return words;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace earmark::cli;
  earmark::os::prepare_standard_streams();

  Context context;
  auto& app = context.app;
  auto& console = context.console;
  context.settings.progress = [&context](const earmark::Progress& progress) {
    context.console.show(progress);
  };
  context.settings.notice = [&context](const std::string& notice) { context.console.say(notice); };
  try {
    app.set_version_flag("--version", "earmark " EARMARK_VERSION);
    app.require_subcommand(0, 1);
    app.formatter(help_formatter());
    for (const auto add :
         {add_app, add_scan, add_train, add_evaluate, add_features, add_genres, add_review, add_correct,
          add_tag, add_undo, add_similar, add_playlist, add_explain, add_report, add_forget, add_manual}) {
      add(context);
    }
    if (argc < 2) {
      std::cerr << app.help();
      return could_not_run;
    }
    app.parse(arguments(app, {argv + 1, argv + argc}));
    console.flush();
    return console.exit_status();
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    console.say("earmark: " + mistake(app, error));
  } catch (const std::bad_alloc&) {
    console.say("earmark: out of memory");
  } catch (const std::exception& error) {
    console.say(std::string("earmark: ") + error.what());
  }
  return could_not_run;
}
