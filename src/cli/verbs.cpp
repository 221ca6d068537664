#include "cli/verbs.hpp"

namespace earmark::cli {

CLI::App& Context::add_verb(const std::string& name, const std::string& description) {
  auto& verb = *app.add_subcommand(name, description);
  verb.add_option("--library", settings.library,
                  "Where analyses are kept (default: $EARMARK_LIBRARY, else the XDG data folder)")
      ->option_text("FILE")
      ->group("Shared options");
  verb.add_option("-j,--jobs", settings.jobs, "How many things to work on at once (default: one a core)")
      ->check(CLI::Range(0, 1024))
      ->option_text("N")
      ->group("Shared options");
  return verb;
}

CLI::App& Context::add_listening_verb(const std::string& name, const std::string& description) {
  auto& verb = add_verb(name, description);
  verb.add_flag("--whole", settings.whole, "Hear all of each track, not excerpts")->group("Shared options");
  verb.add_flag("--rescan", settings.rescan, "Analyse files again, even if unchanged")
      ->group("Shared options");
  add_repeatable(verb, "--exclude", settings.excludes,
                 "Leave out matching files and folders, such as 'Podcasts' or '*.wav'")
      ->option_text("PATTERN")
      ->group("Shared options");
  return verb;
}

void add_format(CLI::App& verb, std::string& format, const std::vector<std::string>& choices) {
  format = choices.front();
  verb.add_option("--format", format, "How to print (default: " + format + ")")
      ->check(CLI::IsMember(choices))
      ->option_text(CLI::detail::join(choices, "|"));
}

void add_examples(CLI::App& verb, std::filesystem::path& source, ExampleOptions& options) {
  verb.add_option("EXAMPLES", source, "A folder with a subfolder for each label, or a CSV with a path column")
      ->required()
      ->option_text(" ");
  verb.add_flag("--from-tags", options.from_tags, "Take the labels from the files' genre tags");
  verb.add_option("--label", options.label, "The CSV's column of labels, or with --from-tags another field")
      ->option_text("COLUMN");
  add_repeatable(verb, "--only", options.only, "Use just these labels")
      ->delimiter(',')
      ->option_text("LABEL,LABEL...");
}

std::vector<Model> open_models(const std::vector<std::filesystem::path>& files) {
  std::vector<Model> models;
  std::ranges::transform(files, std::back_inserter(models), Model::open);
  return models;
}

}  // namespace earmark::cli
