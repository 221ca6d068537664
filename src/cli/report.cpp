#include "earmark/report.hpp"

#include <fmt/format.h>

#include "cli/verbs.hpp"
#include "earmark/output.hpp"

namespace earmark::cli {
namespace {

struct Options {
  std::filesystem::path output;
  std::vector<Model> models;
};

void run(const Options& options, Context& context) {
  const auto& output = options.output;
  check_output(output, page_format);
  const auto library = overview(context.settings, options.models);
  context.console.save(output, to_html(library, output));
  context.console.say(
      fmt::format("{}: {}, {} to check, {} of duplicates, {} unusable", output.native(),
                  counted(library.items.size(), "track"), counted(library.disagreements.size(), "tag"),
                  counted(library.duplicates.size(), "set"), counted(library.failures.size(), "file")));
  if (library.missing > 0) {
    context.console.say(
        fmt::format("Left out: {} whose file has gone or is on a drive that is not plugged in.",
                    counted(library.missing, "track")));
  }
}

}  // namespace

void add_report(Context& context) {
  const auto options = std::make_shared<Options>();
  auto& verb = context.add_verb("report", "Draw the whole library on one page", "-o library.html");
  add_output(verb, options->output, "page")->required()->option_text("FILE.html");
  add_models(verb, options->models)
      ->description("Use this model in place of the built-in genre or mood, or show its number");
  add_excludes(verb, context.settings);
  verb.callback([options, &context] { run(*options, context); });
}

}  // namespace earmark::cli
