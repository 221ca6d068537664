#include "cli/verbs.hpp"

#include <fmt/ranges.h>

#include "cli/config.hpp"
#include "cli/help.hpp"

namespace earmark::cli {
namespace {

constexpr int most_jobs = 1024;

}  // namespace

CLI::App& Context::add_verb(const std::string& name, const std::string& description,
                            const std::string& example) {
  auto& verb = *app.add_subcommand(name, description)->footer(fmt::format("earmark {} {}", name, example));
  // CLI11 calls this once it has read the command line, and before it checks what is required.
  const auto read_defaults = [&verb](const std::string& file) {
    if (verb.parsed() && verb.get_help_ptr()->empty()) apply_config(verb, file);
  };
  verb.add_option_function<std::string>(
          "--config", read_defaults,
          "Defaults for options (default: earmark/config.toml in the XDG config folder; /dev/null for none)")
      ->force_callback()
      ->configurable(false)
      ->option_text("FILE")
      ->group(shared_group);
  verb.add_option("--library", settings.library,
                  "Where analyses are kept (default: $EARMARK_LIBRARY, else the XDG data folder)")
      ->option_text("FILE")
      ->group(shared_group);
  verb.add_option("-j,--jobs", settings.jobs,
                  "How many things to work on at once (default: one a core, and more for a slow drive)")
      ->check(within(0, most_jobs))
      ->option_text("N")
      ->group(shared_group);
  return verb;
}

CLI::App& Context::add_listening_verb(const std::string& name, const std::string& description,
                                      const std::string& example) {
  auto& verb = add_verb(name, description, example);
  verb.add_flag("--whole", settings.whole, "Hear all of each track, not excerpts")->group(shared_group);
  verb.add_flag("--rescan", settings.rescan, "Analyse files again, even if unchanged")->group(shared_group);
  add_excludes(verb, settings);
  return verb;
}

CLI::Option* add_output(CLI::App& verb, std::filesystem::path& path, const std::string& what) {
  return verb.add_option("-o,--output", path, fmt::format("The {} to write, or - for stdout", what))
      ->transform([](const std::string& name) { return name == "-" ? "/dev/stdout" : name; });
}

void add_excludes(CLI::App& verb, Settings& settings) {
  add_repeatable(verb, "--exclude", settings.excludes,
                 "Leave out matching files and folders, such as 'Podcasts' or '*.wav'")
      ->option_text("PATTERN")
      ->group(shared_group);
}

void add_format(CLI::App& verb, std::string& format, const std::vector<std::string>& choices) {
  format = choices.front();
  verb.add_option("--format", format, "How to print (default: " + format + ")")
      ->check(CLI::IsMember(choices))
      ->option_text(fmt::to_string(fmt::join(choices, "|")));
}

void add_examples(CLI::App& verb, std::filesystem::path& source, ExampleOptions& options) {
  verb.add_option("EXAMPLES", source, "A folder with a subfolder for each label, or a CSV with a path column")
      ->required();
  verb.add_flag("--from-tags", options.from_tags, "Take the labels from the files' genre tags");
  verb.add_option("--label", options.label, "The CSV's column of labels, or with --from-tags another field")
      ->option_text("COLUMN");
  add_repeatable(verb, "--only", options.only, "Use just these labels")
      ->delimiter(',')
      ->option_text("LABEL,LABEL...");
}

CLI::Option* add_models(CLI::App& verb, std::vector<Model>& models) {
  const auto open = [&models](const std::vector<std::string>& files) {
    for (const auto& file : files) models.push_back(Model::open(file));
  };
  return verb
      .add_option_function<std::vector<std::string>>("--model", open, "Also use this model, made by train")
      ->allow_extra_args(false)
      ->option_text("FILE");
}

}  // namespace earmark::cli
