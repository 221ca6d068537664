#include "cli/help.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

constexpr std::size_t line_width = 80;
constexpr std::size_t verb_indent = 12;
constexpr std::size_t option_indent = 26;

/// `head`, and then `words` in lines that start at column `indent`. CLI11 does not wrap text.
std::string hanging(std::string head, std::size_t indent, std::string_view words) {
  std::string text;
  std::string line = std::move(head);
  const auto end_line = [&] { text += std::exchange(line, {}) + '\n'; };
  if (!line.empty() && line.size() + 2 > indent) end_line();
  for (const auto& word : split(words, ' ')) {
    if (line.size() + 1 + word.size() > line_width) end_line();
    if (!line.empty()) line += ' ';
    if (line.size() < indent) line.resize(indent, ' ');
    line += word;
  }
  end_line();
  return text;
}

class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() { label("Positionals", "Arguments"); }

  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    const auto head = make_usage(app, name) + '\n' + make_description(app);
    if (app->get_parent() == nullptr) return head + make_subcommands(app, mode) + make_footer(app);
    return head + make_positionals(app) + make_option_groups(*app) + make_footer(app);
  }

  std::string make_usage(const CLI::App* app, std::string) const override {
    if (app->get_parent() == nullptr) return "Usage: earmark COMMAND [OPTION]...\n";
    auto line = "Usage: earmark " + app->get_name();
    for (const auto* option : app->get_options(&CLI::Option::get_positional))
      line += option->get_required() ? " " + spelling(*option) : " [" + spelling(*option) + "]";
    for (const auto* option : app->get_options(&CLI::Option::nonpositional)) {
      if (option->get_required())
        line += fmt::format(" -{} {}", option->get_snames()[0], option->get_option_text());
    }
    return line + " [OPTION]...\n";
  }

  std::string make_description(const CLI::App* app) const override {
    return hanging("", 0, app->get_description() + '.');
  }

  std::string make_subcommands(const CLI::App* app, CLI::AppFormatMode) const override {
    std::string text = "\nCommands:\n";
    for (const auto* verb : verbs_of(*app))
      text += hanging("  " + verb->get_name(), verb_indent, verb->get_description());
    return text;
  }

  std::string make_option(const CLI::Option* option, bool) const override {
    return hanging("  " + spelling(*option), option_indent, option->get_description());
  }

  std::string make_footer(const CLI::App* app) const override {
    if (app->get_parent() != nullptr) return fmt::format("\nExample:\n  {}\n", app->get_footer());
    return "\nStart with earmark app ~/Music, or earmark scan ~/Music in a terminal.\n"
           "earmark COMMAND --help lists a command's options.\n";
  }

 private:
  /// Unlike CLI11's own, it leaves out --help and puts the shared options last.
  std::string make_option_groups(const CLI::App& verb) const {
    auto groups = verb.get_groups();
    std::stable_partition(groups.begin(), groups.end(),
                          [](const auto& group) { return group != shared_group; });
    std::string text;
    for (const auto& group : groups) {
      const auto options = verb.get_options([&](const CLI::Option* option) {
        return option->nonpositional() && option != verb.get_help_ptr() && option->get_group() == group;
      });
      if (!options.empty()) text += make_group(group, false, options);
    }
    return text;
  }
};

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

std::shared_ptr<CLI::Formatter> help_formatter() { return std::make_shared<HelpFormatter>(); }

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
