#include "cli/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "cli/config_file.hpp"
#include "cli/help.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace earmark::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* config_mark = "from the config file";

bool is_flag(const CLI::Option& option) { return option.get_expected_min() == 0; }

bool is_given(const CLI::Option* option) {
  return !option->empty() && (!is_flag(*option) || option->as<bool>());
}

/// Whether it says no more than its absence would.
bool is_nothing(const Default& given, const CLI::Option& option) {
  return given.values.empty() || (is_flag(option) && given.values == std::vector<std::string>{"false"});
}

/// The option that the key stands for, in any verb. Throws if there is none.
const CLI::Option& option_for(const CLI::App& app, const Default& given) {
  std::string advice;
  bool is_verb = given.verb.empty();
  for (const auto* verb : verbs_of(app)) {
    const bool is_its_section = verb->get_name() == given.verb;
    if (is_its_section) is_verb = true;
    const auto* option = verb->get_option_no_throw("--" + given.key);
    if (option == nullptr || option == verb->get_help_ptr()) continue;
    if (is_its_section || (given.verb.empty() && option->get_group() == shared_group)) return *option;
    advice += fmt::format("{} [{}]", advice.empty() ? "; it belongs under" : " or", verb->get_name());
  }
  if (!is_verb) throw Error(fmt::format("\"{}\" is not a command", given.verb));
  if (given.verb.empty()) throw Error("no shared option has this name" + advice);
  throw Error(fmt::format("{} has no such option{}", given.verb, advice));
}

/// For every verb's keys, so that a slip is found at once.
void check(const CLI::App& app, const Default& given) {
  const auto& option = option_for(app, given);
  if (is_nothing(given, option)) return;
  if (is_flag(option) && given.values != std::vector<std::string>{"true"})
    throw Error("it must be true or false");
  if (!option.get_configurable()) throw Error("it cannot be a default; give it on the command line");
  if (given.values.size() > 1 && option.get_expected_max() == 1) throw Error("it takes one value");
}

void set(CLI::Option& option, const Default& given) {
  for (const auto* rival : option.get_excludes()) {
    if (is_given(rival)) throw Error("it does not go with " + rival->get_lnames().at(0));
  }
  try {
    option.add_result(given.values);
    option.run_callback();
    option.default_str(config_mark);
  } catch (const CLI::ParseError& error) {
    std::string_view cause = error.what();
    if (const auto name = option.get_name() + ": "; cause.starts_with(name)) cause.remove_prefix(name.size());
    throw Error(std::string(cause));
  }
}

void apply_defaults(CLI::App& verb, std::vector<Default> defaults) {
  for (const auto& given : defaults) naming(given.name(), [&] { check(*verb.get_parent(), given); });

  // The verb's section comes later, and so wins over the top of the file.
  std::ranges::stable_sort(defaults, {}, &Default::verb);
  std::map<std::string, Default> by_option;
  for (const auto& given : defaults) {
    if (given.verb.empty() || given.verb == verb.get_name()) by_option["--" + given.key] = given;
  }

  const char* library = std::getenv("EARMARK_LIBRARY");
  if (library != nullptr && *library != '\0') by_option.erase("--library");

  std::vector<CLI::Option*> options;
  for (const auto& [name, given] : by_option) {
    auto* option = verb.get_option_no_throw(name);
    if (option == nullptr || is_nothing(given, *option)) continue;
    const bool is_overruled = !option->empty() || std::ranges::any_of(option->get_excludes(), is_given);
    if (!is_overruled) options.push_back(option);
  }

  // A default that needs another option waits for a run that has it, perhaps from another default.
  std::ranges::stable_sort(options, {}, [](const CLI::Option* option) { return option->get_needs().size(); });
  for (auto* option : options) {
    if (!std::ranges::all_of(option->get_needs(), is_given)) continue;
    const auto& given = by_option.at(option->get_name());
    naming(given.name(), [&] { set(*option, given); });
  }
}

}  // namespace

void apply_config(CLI::App& verb, fs::path file) {
  std::error_code ignored;
  if (file.empty()) {
    const auto folder = os::config_folder();
    file = folder / "earmark/config.toml";
    if (folder.empty() || !fs::exists(file, ignored)) return;
  }
  if (fs::is_character_file(file, ignored)) return;  // /dev/null
  naming(file, [&] { apply_defaults(verb, read_config(file)); });
}

bool is_from_config(const CLI::Option& option) { return option.get_default_str() == config_mark; }

}  // namespace earmark::cli
