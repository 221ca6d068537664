#include "earmark/report.hpp"

#include <fmt/format.h>

#include "cli/verbs.hpp"
#include "earmark/output.hpp"

namespace earmark::cli {
namespace {

void run(const std::filesystem::path& output, Context& context) {
  check_output(output, page_format);
  const auto library = overview(context.settings);
  context.console.save(output, to_html(library, output));
  context.console.say(
      fmt::format("{}: {}, {} to check, {} of duplicates, {} unusable", output.native(),
                  counted(library.items.size(), "track"), counted(library.disagreements.size(), "tag"),
                  counted(library.duplicates.size(), "set"), counted(library.failures.size(), "file")));
}

}  // namespace

void add_report(Context& context) {
  const auto output = std::make_shared<std::filesystem::path>();
  auto& verb = context.add_verb("report", "Draw the whole library on one page", "-o library.html");
  add_output(verb, *output, "page")->required()->option_text("FILE.html");
  add_excludes(verb, context.settings);
  verb.callback([output, &context] { run(*output, context); });
}

}  // namespace earmark::cli
