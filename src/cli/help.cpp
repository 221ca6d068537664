#include "cli/help.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t line_width = 80, verb_indent = 12, option_indent = 26;

/// `head`, and then `words` in lines that start at column `indent`.
std::string hanging(std::string head, std::size_t indent, std::string_view words) {
  std::string text, line = std::move(head);
  const auto end_line = [&] { text += std::exchange(line, {}) + '\n'; };
  if (!line.empty() && line.size() + 2 > indent) end_line();
  for (const auto& word : split(words, ' ')) {
    if (line.size() + 1 + word.size() > line_width) end_line();
    line.resize(std::max(indent, line.size() + !line.empty()), ' ');
    line += word;
  }
  end_line();
  return text;
}

std::string usage(const CLI::App& verb) {
  auto line = "Usage: earmark " + verb.get_name();
  for (const auto* option : verb.get_options(&CLI::Option::get_positional))
    line += option->get_required() ? " " + spelling(*option) : " [" + spelling(*option) + "]";
  for (const auto* option : verb.get_options(&CLI::Option::nonpositional)) {
    if (option->get_required())
      line += fmt::format(" -{} {}", option->get_snames()[0], option->get_option_text());
  }
  return line + " [OPTION]...\n";
}

std::string verb_help(const CLI::App& verb) {
  auto text = usage(verb) + '\n' + hanging("", 0, verb.get_description() + '.');
  const auto add_group = [&](std::string_view title, const std::vector<const CLI::Option*>& options) {
    if (!options.empty()) text += fmt::format("\n{}:\n", title);
    for (const auto* option : options)
      text += hanging("  " + spelling(*option), option_indent, option->get_description());
  };
  add_group("Arguments", verb.get_options(&CLI::Option::get_positional));
  auto groups = verb.get_groups();
  std::stable_partition(groups.begin(), groups.end(),
                        [](const auto& group) { return group != shared_group; });
  for (const auto& group : groups) {
    add_group(group, verb.get_options([&](const CLI::Option* option) {
      return option->nonpositional() && option != verb.get_help_ptr() && option->get_group() == group;
    }));
  }
  return text + fmt::format("\nExample:\n  {}\n", verb.get_footer());
}

}  // namespace

std::vector<const CLI::App*> verbs_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* verb) { return !verb->get_group().empty(); });
}

std::string verb_names(const CLI::App& app, std::string_view separator) {
  return joined(verbs_of(app), separator, &CLI::App::get_name);
}

std::string spelling(const CLI::Option& option) {
  if (option.get_positional()) return option.get_name(true) + (option.get_expected_max() > 1 ? "..." : "");
  auto text = option.get_snames().empty() ? "" : "-" + option.get_snames()[0] + ", ";
  text += option.get_name();
  return option.get_option_text().empty() ? text : text + ' ' + option.get_option_text();
}

std::string help(const CLI::App& app) {
  if (app.get_parent() != nullptr) return verb_help(app);
  auto text = fmt::format("Usage: earmark VERB [OPTION]...\n\n{}\n\nVerbs:\n", app.get_description());
  for (const auto* verb : verbs_of(app))
    text += hanging("  " + verb->get_name(), verb_indent, verb->get_description());
  return text + "\nStart with earmark scan ~/Music. For a verb's options, run earmark VERB --help.\n";
}

std::string mistake(const CLI::App& app, const CLI::ParseError& error) {
  if (app.get_subcommands().empty()) return fmt::format("{} (see earmark --help)", error.what());
  const auto& verb = *app.get_subcommands()[0];
  std::string cause = error.what();
  // An unknown option comes first, as it may be why something else seems to be missing.
  auto unknown = app.remaining(true);
  std::erase(unknown, "--");
  if (!unknown.empty()) {
    cause = unknown[0].starts_with('-') ? fmt::format("{} has no option {}", verb.get_name(), unknown[0])
                                        : fmt::format("\"{}\" is one argument too many", unknown[0]);
  }
  return fmt::format("{} (see earmark {} --help)", cause, verb.get_name());
}

}  // namespace earmark::cli
