#include <fmt/chrono.h>

#include "cli/tag.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::optional<std::int64_t> run;
  bool list = false;
  WriteOptions writing;
};

void list(Context& context) {
  constexpr auto row = "{:>4}  {:<16}  {:>7}  {:>8}  {}\n";
  const auto runs = tag_runs(context.settings);
  if (runs.empty()) return context.console.say("No tags have been written.");
  context.console.print(fmt::format(row, "run", "started", "files", "restored", "folder"));
  for (const auto& run : runs) {
    const auto started = static_cast<std::time_t>(run.started);
    context.console.print(fmt::format(row, run.number, fmt::format("{:%F %R}", *std::localtime(&started)),
                                      run.files, run.restored, printable(run.folder.native())));
  }
}

void undo(const Options& options, Context& context) {
  const auto [run, files] = undo_tags(options.run, options.writing, interruptible(context.settings));
  if (run == 0) return context.console.say("There is nothing to undo.");
  const auto count = show_changes(files, context.console);
  context.console.say(fmt::format("Restored {} of run {}.", counted(count, "file"), run));
  if (context.console.exit_status() != 0) {
    context.console.say(fmt::format("earmark undo {} tries the others again.", run));
  }
}

}  // namespace

void add_undo(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_verb("undo", "Put back the tags that a run of tag changed", "--list");
  auto* run = verb.add_option("RUN", options->run, "The run's number (default: the last that is not undone)")
                  ->check(within(1, 1'000'000'000));
  auto* listing = verb.add_flag("--list", options->list, "List the runs")->excludes(run);
  for (auto* option : add_write_options(verb, options->writing)) listing->excludes(option);
  verb.callback([options, &context] { options->list ? list(context) : undo(*options, context); });
}

}  // namespace earmark::cli
