#include "cli/tag.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>

#include "earmark/error.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::vector<std::filesystem::path> paths;
  std::vector<std::string> fields;
  std::filesystem::path plan;
  bool write = false, append = false, replace = false;
  TagOptions choice;
  WriteOptions writing;
};

TagOptions choice_of(const Options& options) {
  auto choice = options.choice;
  choice.mode = options.replace ? TagMode::replace : options.append ? TagMode::append : TagMode::fill;
  for (const auto& text : options.fields) {
    const auto equals = text.rfind('=');
    if (equals == std::string::npos && choice.models.size() != 1) {
      throw Error(fmt::format("say which model writes to that field, as in --field MODEL={}", text));
    }
    choice.fields[equals == std::string::npos ? choice.models[0].name() : text.substr(0, equals)] =
        text.substr(equals + 1);
  }
  return choice;
}

void run(const Options& options, Context& context) {
  auto& [app, console, settings] = context;
  if (options.paths.empty() && options.plan.empty())
    throw Error("name files or folders, or a --plan to apply");
  // Writing with a plan that exists means that plan: it may have been edited.
  const bool saved =
      options.paths.empty() || (options.write && std::filesystem::is_regular_file(options.plan));
  if (!saved && !options.plan.empty()) check_plan_file(options.plan);
  auto plan =
      saved ? load_plan(options.plan, options.paths) : plan_tags(options.paths, choice_of(options), settings);
  if (saved) {
    console.say(fmt::format("Following the plan in {}.", options.plan.native()));
  } else if (!options.plan.empty()) {
    const auto earlier = save_plan(plan, options.plan);
    console.say(fmt::format("Saved the plan in {}.", options.plan.native()));
    if (!earlier.empty()) console.say(fmt::format("The one that was there is now {}.", earlier.native()));
  }

  const auto total = counted(plan.size(), "file");
  const bool fills = !saved && !options.append && !options.replace;
  const auto* why_none =
      fills && !plan.empty() ? " Only empty fields are filled, and only with sure labels." : "";
  if (!options.write) {
    plan = preview_tags(std::move(plan), options.writing, settings);
    show_changes(plan, console);
    const auto count =
        std::ranges::count_if(plan, [](auto& file) { return !file.fields.empty() && file.message.empty(); });
    return console.say(fmt::format("Would change {} of {}.{}", count, total,
                                   count > 0 ? " Add --write to do so." : why_none));
  }
  const auto [number, files] = write_tags(std::move(plan), options.writing, interruptible(settings));
  const auto count = show_changes(files, console);
  const auto advice =
      number > 0 ? fmt::format(" This is run {}; earmark undo takes it back.", number) : why_none;
  console.say(fmt::format("Changed {} of {}.{}", count, total, advice));
}

}  // namespace

void add_write_options(CLI::App& verb, WriteOptions& options) {
  verb.add_flag("--keep-time", options.keep_time, "Keep each file's modification time");
  verb.add_flag("--split-links", options.split_links,
                "Write hard-linked files; their other names keep the old tags");
}

Settings interruptible(Settings settings) {
  static volatile std::sig_atomic_t interrupted = 0;
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  settings.progress = [show = settings.progress](const Progress& progress) {
    if (interrupted != 0) throw Error(fmt::format("interrupted after {}", counted(progress.done, "file")));
    show(progress);
  };
  return settings;
}

std::size_t show_changes(const Plan& plan, Console& console) {
  const auto spelt = [](const auto& values) {
    return values.empty() ? "(none)" : fmt::to_string(fmt::join(values, "; "));
  };
  std::size_t count = 0;
  for (const auto& [path, fields, message, failed] : plan) {
    if (!fields.empty()) console.print(printable(path.native()) + '\n'), ++count;
    for (const auto& [field, before, after] : fields) {
      console.print(printable(fmt::format("  {}: {} -> {}", field, spelt(before), spelt(after))) + '\n');
    }
    if (failed) {
      console.report_failure(path.native() + ": " + message);
    } else if (!message.empty()) {
      console.say(path.native() + ": " + message);
    }
  }
  return count;
}

void add_tag(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_listening_verb("tag", "Show, or write, the genre and mood tags that files lack",
                                          "~/Music --by-album --write");
  verb.add_option("PATH", options->paths, "Files and folders");
  verb.add_flag("--write", options->write, "Make the changes; without this, no music file is touched")
      ->configurable(false);
  auto* append = verb.add_flag("--append", options->append, "Add labels to fields that have values");
  verb.add_flag("--replace", options->replace, "Put labels in place of the values that fields have")
      ->excludes(append);
  verb.add_flag("--by-album", options->choice.by_album, "Give each album the genre that its tracks agree on");
  verb.add_option("--plan", options->plan,
                  "Save the changes as a CSV to edit; with --write or no PATH, follow that CSV")
      ->option_text("FILE");
  add_models(verb, options->choice.models);
  add_repeatable(verb, "--field", options->fields,
                 "Where a model writes (default: the field of its own name)")
      ->option_text("[MODEL=]FIELD");
  add_repeatable(verb, "--only", options->choice.only, "Write only these fields")
      ->delimiter(',')
      ->option_text("FIELD,...");
  verb.add_option("--map", options->choice.mapping,
                  "Rename or drop labels, by a CSV with the columns from and to")
      ->option_text("FILE");
  add_write_options(verb, options->writing);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
